package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import dev.lockstep.harness.internal.ptrace.time.Timer;
import dev.lockstep.harness.internal.ptrace.time.Timers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Presents a tree of processes as strands of steps. It runs on the tree's tracing thread. */
final class TreeStepper {
    /** A runtime may wait this long for itself, in some runs and not in others. */
    private static final long SHORTEST_SURE_SLEEP = TimeUnit.MILLISECONDS.toNanos(20);

    private static final Operation START = Operation.gate(Operation.START);
    private static final Operation TIMERS = Operation.gate("for a timer");

    final ActorCalls calls;
    final Glimpses glimpses;
    final StepCalls steps;
    private final ProcessTree tree;

    private final Lodger lodger;
    private final Timers timers;
    private final VirtualClock clock;
    private final Set<Dialect.Option> needs = EnumSet.noneOf(Dialect.Option.class);
    private Turn turn = Turn.OF_THE_OLDEST;
    private boolean started;
    private boolean exited;
    private boolean slept;
    private boolean futile;
    private boolean hadTimers;
    private @Nullable Task stepped;

    /** Whose step comes next. With no strand it is the oldest thread's. */
    record Turn(@Nullable String strand, long horizon, boolean stalled) {
        static final Turn OF_THE_OLDEST = new Turn(null, Long.MAX_VALUE, false);
    }

    TreeStepper(TracedShell shell, Launch launch, Lodger lodger, Consumer<String> unmodelled) {
        this.lodger = lodger;
        tree = shell.tree;
        clock = launch.world().clock();
        calls = new ActorCalls(shell, launch, lodger, unmodelled);
        glimpses = new Glimpses(shell.files, launch.jvm().namesSources());
        steps = new StepCalls(tree, calls, launch.world().lives(), glimpses);
        timers = calls.virtual.timers;
    }

    /** Brings the tree to its next steps, and returns them. */
    List<Pending> pending() {
        if (!started && calls.dialect.has(Dialect.Option.LATE)) {
            return List.of(new Pending(Pending.FIRST_STRAND, START, timers.now(), false, false));
        }
        started = true;
        lodger.begin(calls.virtual);
        do {
            calls.settling.settle();
            calls.strands.name(calls.queue.waiting());
            fireDue(timer -> !isOwn(timer) || turn.stalled());
            sleepOn();
        } while (!calls.replan());
        calls.strands.name(calls.queue.waiting());
        if (calls.isOver()) {
            return end();
        }
        List<Pending> pending = new ArrayList<>();
        for (Waiting waiting : calls.queue.waiting()) {
            String strand = calls.strands.of(waiting);
            boolean isNew = calls.strands.isRenewed(strand);
            if (isNew) {
                calls.refused.remove(waiting.call().task());
            }
            pending.add(new Pending(strand, waiting.step().operation(), timers.now(), slept && isNew, isNew));
        }
        nextTimer().ifPresent(time -> pending.add(new Pending(Pending.TIMER_STRAND, TIMERS, time, true, false)));
        if (pending.size() > 1) {
            calls.contacts.listen();
        }
        return pending;
    }

    private List<Pending> end() {
        if (calls.planner.hasLockInFlight()) {
            calls.unmodelled("sent a locked descriptor that none of its own processes received");
        }
        return exited
                ? List.of()
                : List.of(new Pending(calls.strands.freeName(), Operation.exit(), timers.now(), slept, true));
    }

    /** What a timer that was no choice brings about shows that the search should have had the choice. */
    private void fireDue(Predicate<Timer> wanted) {
        boolean besideOthers = !calls.queue.isEmpty();
        calls.settling.fireDue(timer -> wanted.test(timer) && !isOwn(timer) && !timer.sendsSignal());
        if (besideOthers && calls.strands.differFrom(calls.queue.waiting())) {
            needs.add(Dialect.Option.TIMERS);
        }
        calls.settling.fireDue(wanted);
    }

    /** A tree with no call waiting has nothing to race, so its time runs on at once. */
    private void sleepOn() {
        if (!calls.queue.isEmpty()
                || calls.isOver()
                || timers.first(this::wakesBesideAMap).isPresent()) {
            return;
        }
        long since = timers.now();
        OptionalLong mapped = calls.memory.bytesBesideThreads();
        boolean woke = calls.settling.passTime(Long.MAX_VALUE, timer -> {
            slept |= timer.endsASleep();
            return !calls.queue.isEmpty();
        });
        if (!woke) {
            throw new ActorFailure(
                    "went on sleeping for years, with no file operation and no exit. It may have left a background job.");
        }
        if (mapped.isPresent()
                && !slept
                && (timers.now() - since >= SHORTEST_SURE_SLEEP || !mapped.equals(calls.memory.bytesBesideThreads()))) {
            calls.unmodelled(
                    "slept in a program with threads and a shared map, where no step parts what it did before and after");
        }
        slept |= timers.now() - since >= SHORTEST_SURE_SLEEP;
    }

    /**
     * A step must part what a program does to a map before and after a sleep. A JVM sleeps by the same call with which it
     * briefly waits for a monitor, so only a wait that lasts until the tree is at rest counts.
     */
    private boolean wakesBesideAMap(Timer timer) {
        return calls.memory.residentHasMapped()
                && calls.dialect.isPaced()
                && timer.endsASleep()
                && !timer.isOfALibrary();
    }

    private boolean isOwn(Timer timer) {
        return timers.isOwn(timer) || wakesBesideAMap(timer);
    }

    /** When the timers' own strand can move, if there is one. Version 1 only let a blocked actor's sleeps end. */
    private OptionalLong nextTimer() {
        if (timers.isEmpty() && !calls.dialect.has(Dialect.Option.TIMERS)) {
            return OptionalLong.empty();
        }
        boolean blocked = calls.queue.waiting().stream()
                .allMatch(waiting -> calls.refused.contains(waiting.call().task()));
        Optional<Timer> own = timers.first(timer -> timer.deadline < Settling.END_OF_TIME
                && (calls.dialect.isPaced()
                        ? isOwn(timer) || (blocked && timer.sendsSignal())
                        : blocked && timer.kind == Timer.Kind.SLEEP));
        if (calls.dialect.has(Dialect.Option.TIMERS)
                && !futile
                && tree.tasks().stream()
                        .anyMatch(task -> task.lineage.hasThreads && !(task.lineage.isResident && timers.isEmpty()))) {
            return OptionalLong.of(timers.now());
        }
        return own.stream()
                .mapToLong(timer -> Math.max(timers.now(), timer.deadline))
                .findFirst();
    }

    StepResult grant(Turn taken) {
        boolean starts = !started;
        Waiting waiting = begin(taken);
        if (starts) {
            return StepResult.OK;
        }
        if (Pending.TIMER_STRAND.equals(taken.strand())) {
            futile = !runTimers(taken.horizon());
            return futile ? StepResult.failed("nothing came of it") : StepResult.OK;
        }
        exited = waiting == null ? calls.isOver() : waiting.step().operation().equals(Operation.exit());
        return waiting == null ? StepResult.OK : steps.grant(waiting);
    }

    StepResult grantUnguarded(Turn taken) {
        return steps.grantUnguarded(requireNonNull(begin(taken)));
    }

    StepResult fail(Turn taken, IoError error) {
        return steps.fail(requireNonNull(begin(taken), "an exit cannot fail"), error);
    }

    StepResult refuseDeadlock(Turn taken) {
        return steps.refuse(requireNonNull(begin(taken)), Errno.EDEADLK);
    }

    @Nullable
    Waiting callOf(Turn taken) {
        for (Waiting each : calls.queue.waiting()) {
            if (taken.strand() == null || calls.strands.of(each).equals(taken.strand())) {
                return each;
            }
        }
        return null;
    }

    /** Returns the call whose turn it is, once the actor's time has caught up with the schedule's. */
    private @Nullable Waiting begin(Turn taken) {
        Waiting waiting = callOf(taken);
        turn = taken;
        started = true;
        slept = false;
        futile = false;
        stepped = waiting == null ? null : waiting.call().task();
        hadTimers = !timers.isEmpty();
        calls.strands.beginStep(
                waiting == null ? Objects.toString(taken.strand(), Pending.FIRST_STRAND) : calls.strands.of(waiting));
        timers.beginStep(clock.now());
        if (stepped == null) {
            return null;
        }
        // A signal would take the step away. It comes afterwards, as if during the call.
        fireDue(timer -> !timer.sendsSignal() && (!isOwn(timer) || taken.stalled()));
        timers.allowPauses();
        calls.root.forgetLinks();

        return calls.queue.of(stepped);
    }

    /** A signal counts even if no call comes of it, since its handler may have set a flag. */
    private boolean runTimers(long horizon) {
        return calls.settling.passTime(
                horizon,
                timer -> timer.kind == Timer.Kind.SIGNAL
                        || wakesBesideAMap(timer)
                        || calls.strands.differFrom(calls.queue.waiting()));
    }

    /** Returns whether any timer is left. */
    boolean idleUntil(long time) {
        calls.strands.beginStep(Pending.TIMER_STRAND);
        slept = runTimers(time);
        return slept
                || timers.first(timer -> timer.deadline < Settling.END_OF_TIME).isPresent();
    }

    /** Returns, once, what has happened since the last step. */
    Stretch takeStretch() {
        Set<Long> lives = calls.liveness.takeChanged();
        var stretch = new Stretch(
                steps.detail(),
                calls.virtual.takeClockWasRead() || hadTimers || !timers.isEmpty(),
                stepped != null && !tree.isRunning(stepped),
                futile,
                lives,
                calls.contacts.take(lives),
                Set.copyOf(needs));
        needs.clear();
        return stretch;
    }
}
