package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.ContactLog;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.calls.OutsideUses;
import dev.lockstep.harness.internal.ptrace.calls.Planner;
import dev.lockstep.harness.internal.ptrace.calls.Releases;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides on an actor's calls, and keeps its tree at rest between its steps. */
final class ActorCalls implements CallQueue.Decider, Settling.Owner {
    private static final long RESTART_UNLESS_HANDLED = -512;
    private static final long RESTART = -513;
    private static final Pattern SIGNALS = Pattern.compile("(SigPnd|ShdPnd|SigBlk|SigIgn|SigCgt):\\s*(\\p{XDigit}+)");

    /** SIGCHLD, SIGCONT, SIGURG and SIGWINCH, which do nothing without a handler. */
    private static final long IGNORED_BY_DEFAULT = 1L << 16 | 1L << 17 | 1L << 22 | 1L << 27;

    final CallQueue queue;
    final Settling settling;
    final VirtualCalls virtual;
    final Liveness liveness;
    final WatchedRoot root;
    final RawFiles files;
    final Planner planner;
    final MappedMemory memory;
    final ContactLog contacts;
    final Strands strands = new Strands();

    /** The tasks whose waiting call has been tried, and would block. */
    final Set<Task> refused = new HashSet<>();

    Dialect dialect = Dialect.LATEST;

    private final ProcessTree tree;
    private final Consumer<String> gaps;
    private final Lodger lodger;
    private boolean atRest;
    private boolean signalled;

    ActorCalls(TracedShell shell, Launch launch, Lodger lodger, Consumer<String> gaps) {
        this.lodger = lodger;
        this.gaps = gaps;
        tree = shell.tree;
        files = shell.files;
        World world = launch.world();
        contacts = new ContactLog(tree, files, world.outside());
        var outside = new OutsideUses(launch.name(), world, contacts);
        root = new WatchedRoot(launch.root(), files, outside);
        planner = new Planner(tree, root, files, outside, () -> dialect, gaps);
        virtual = new VirtualCalls(launch.name(), tree, files, world.clock(), gaps);
        memory = new MappedMemory(tree, world.lives(), virtual, this::timeOut);
        liveness = new Liveness(launch.name(), tree, files, world.lives());
        queue = new CallQueue(tree, this);
        settling = new Settling(tree, files, queue, virtual.timers, this);
        tree.report(this::started, gaps);
    }

    private void started(Task task) {
        liveness.started(task);
        contacts.started(task);
    }

    @Override
    public void ran(Task task) {
        contacts.ran(task);
    }

    @Override
    public void made(Call call, boolean isStep) {
        contacts.made(call, isStep);
    }

    @Override
    public Handling plan(Call call) {
        return lodger.plan(call, this::decide);
    }

    private Handling decide(Call call) {
        Handling futex = memory.futex(call);
        if (futex != null) {
            return futex;
        }
        Handling planned = VirtualCalls.answers(call) ? Handling.PASS : planner.plan(call);
        Handling.Step gate = memory.gate(call);
        if (planned instanceof Handling.Step || planned instanceof Handling.Swap) {
            return virtual.around(call, planned);
        }
        if (gate != null) {
            return gate;
        }
        signalled |= call.syscall() == Syscall.KILL && call.intAt(1) != 0;
        return call.syscall() == Syscall.EXIT_GROUP && planned instanceof Handling.Pass pass
                ? exit(call, pass)
                : virtual.around(call, planned);
    }

    /** An exit is a step if someone can tell when it happens, or if it cuts another thread's step off. */
    private Handling exit(Call call, Handling.Pass unseen) {
        Task task = call.task();
        boolean cutsOff = atRest
                ? queue.waiting().stream()
                        .map(other -> other.call().task())
                        .anyMatch(other -> other.pid == task.pid && other.tid != task.tid)
                : !tree.isAlone(task);
        if (!cutsOff
                && !strands.isNamed(call)
                && !dialect.has(Dialect.Option.EXITS)
                && task.descriptors.maps.isEmpty()) {
            return unseen;
        }
        boolean last = tree.tasks().stream().allMatch(other -> other.pid == task.pid || other.exiting);
        return new Handling.Step(
                last ? Operation.exit() : Operation.gate("at the end of a process"), call.registers(), result -> {
                    unseen.bookkeeping().run();
                    return StepResult.OK;
                });
    }

    /** Decides again on each waiting call, since a link may have changed. Returns whether all are still steps. */
    boolean replan() {
        List<Waiting> all = queue.waiting();
        if (settling.wasSolo() && all.size() == 1 && all.get(0).call().syscall() != Syscall.EXIT_GROUP) {
            // Nothing has run since that call was decided on.
            root.letOthersRun();
            return true;
        }
        return decideAgain(all);
    }

    private boolean decideAgain(List<Waiting> all) {
        root.forgetLinks();
        atRest = true;
        boolean same = true;
        for (Waiting waiting : all) {
            if (queue.admit(waiting.call()) == null) {
                same = false;
                if (strands.isNamed(waiting.call())) {
                    gaps.accept("had a call that stopped being a step while it waited for its turn");
                }
            }
        }
        atRest = false;
        root.letOthersRun();
        return same;
    }

    @Override
    public boolean stir() {
        if (signalled) {
            signalled = false;
            if (deliverSignals()) {
                return true;
            }
        }
        if (lodger.holdsATask() && lodger.stir(queue.isEmpty() && virtual.timers.isEmpty())) {
            return true;
        }
        return queue.waiting().stream().anyMatch(waiting -> waiting.call().syscall() == Syscall.EXIT_GROUP)
                && !replan();
    }

    /** A task that is held gets no signal. It goes back from its call, as from one that the signal has interrupted. */
    private boolean deliverSignals() {
        boolean any = false;
        for (Waiting waiting : queue.waiting()) {
            Call call = waiting.call();
            Task task = call.task();
            if (call.syscall() != Syscall.EXIT_GROUP
                    && hasSignal(task)
                    && queue.run(call, call.registers().skipped(0)) != null) {
                if (!strands.knows(task)) {
                    gaps.accept("signalled one of its threads or processes just before a file operation");
                }
                memory.endWait(task);
                task.set(call.registers().withResult(refused.contains(task) ? RESTART_UNLESS_HANDLED : RESTART));
                task.interrupt();
                task.resume();
                any = true;
            }
        }
        return any;
    }

    private boolean hasSignal(Task task) {
        Map<String, Long> masks = SIGNALS.matcher(files.read(task.proc("task/" + task.tid + "/status")))
                .results()
                .collect(Collectors.toMap(line -> line.group(1), line -> Long.parseUnsignedLong(line.group(2), 16)));
        ToLongFunction<String> mask = name -> masks.getOrDefault(name, 0L);
        long ignored = mask.applyAsLong("SigIgn") | (IGNORED_BY_DEFAULT & ~mask.applyAsLong("SigCgt"));
        return ((mask.applyAsLong("SigPnd") | mask.applyAsLong("ShdPnd")) & ~mask.applyAsLong("SigBlk") & ~ignored)
                != 0;
    }

    private void timeOut(Task task) {
        Waiting waiting = queue.of(task);
        if (waiting != null) {
            strands.forget(task);
            queue.release(waiting.call(), waiting.call().registers().skipped(-Errno.ETIMEDOUT.number), () -> true);
        }
    }

    @Override
    public void executed(Task task) {
        Releases.executed(task);
        virtual.executed(task);
        liveness.changed(task);
    }

    @Override
    public void abandoned(Task task) {
        if (!strands.knows(task)) {
            gaps.accept("ended one of its threads or processes just before a file operation");
        }
    }

    @Override
    public void gone(Task task) {
        if (!tree.hasProcess(task.pid)) {
            liveness.changed(task);
            if (planner.releases().holdsLastReference(task)) {
                gaps.accept("lost a lock when one of its processes was killed");
            }
        }
    }

    @Override
    public void unmodelled(String what) {
        gaps.accept(what);
    }

    @Override
    public void signalled() {
        signalled = true;
    }

    @Override
    public boolean isOver() {
        return !tree.isAlive() || lodger.hasLeft();
    }

    @Override
    public boolean holdsATask() {
        return lodger.holdsATask();
    }

    @Override
    public boolean talksToAServer() {
        return planner.talksToAServer();
    }
}
