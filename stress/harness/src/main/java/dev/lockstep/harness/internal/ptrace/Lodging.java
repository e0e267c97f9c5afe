package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.ThreadTag;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.util.HashSet;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One job in a resident: turns its mail into notes, gaps and steps. It runs on the tracing thread. */
final class Lodging implements Lodger {
    private static final int LOCK_NB = 4;

    final Queue<String> notes = new ConcurrentLinkedQueue<>();
    final Queue<String> gaps = new ConcurrentLinkedQueue<>();

    volatile boolean putOffAHook;

    private final Resident resident;
    private final byte[] job;
    private final Set<Task> wouldWait = new HashSet<>();
    private byte @Nullable [] result;
    private @Nullable Call lingering;
    private Set<Task> seen = Set.of();
    private boolean begun;
    private boolean dead;
    private OptionalInt exitCode = OptionalInt.empty();

    Lodging(Resident resident, byte[] job) {
        this.resident = resident;
        this.job = job;
    }

    @Override
    public void begin(VirtualCalls virtual) {
        if (!begun && resident.mailbox.isReady()) {
            begun = true;
            virtual.resumeFrom(resident.uptime);
            resident.mailbox.begin(job).lineage.forgetChildren();
            // Each begins its wait again, and so gets a timer of this schedule.
            resident.shell.tree.tasks().stream()
                    .filter(task -> task.tag.owner() == ThreadTag.Owner.LIBRARY)
                    .forEach(Task::interrupt);
        }
    }

    @Override
    public Handling plan(Call call, Function<Call, Handling> driver) {
        Task task = call.task();
        if (!task.lineage.isResident) {
            return driver.apply(call);
        }
        Handling mail = resident.mailbox.plan(call, this::read);
        if (mail != null) {
            return mail;
        }
        if (call.syscall() != Syscall.FLOCK || !wouldWait.contains(task)) {
            return driver.apply(call);
        }
        return driver.apply(new Call(task, Syscall.FLOCK, call.registers().withArgument(1, call.intAt(1) & ~LOCK_NB)));
    }

    private Handling read(Mailbox.Letter letter) {
        Call call = letter.call();
        switch (letter.kind()) {
            case NOTE -> {
                if (!dead) {
                    notes.add(letter.text());
                }
            }
            case PUT_OFF_A_HOOK -> putOffAHook = true;
            case GAP -> gaps.add(letter.text());
            case WOULD_WAIT -> {
                if (Boolean.parseBoolean(letter.text())) {
                    wouldWait.add(call.task());
                } else {
                    wouldWait.remove(call.task());
                }
            }
            case PAUSE -> {
                return step(call, Operation.on(Op.PAUSE, letter.text()));
            }
            case ENDS -> {
                return dead ? letter.taken() : step(call, Operation.exit()).then(returned -> result = letter.body());
            }
            case LINGERS -> {
                lingering = call;
                return Handling.HOLD;
            }
            default -> {
                exitCode = OptionalInt.of(Integer.parseInt(letter.text()));
                return Handling.HOLD;
            }
        }
        return letter.taken();
    }

    private static Handling.Step step(Call call, Operation operation) {
        return new Handling.Step(operation, call.registers().skipped(call.longAt(2)), returned -> StepResult.OK);
    }

    @Override
    public boolean hasLeft() {
        return exitCode.isPresent() || (result != null && !dead);
    }

    @Override
    public boolean holdsATask() {
        return lingering != null || dead;
    }

    /** The thread that lingers waits for others to end, so it looks again when there are fewer. */
    @Override
    public boolean stir(boolean stuck) {
        Call call = lingering;
        if (call == null) {
            return false;
        }
        Set<Task> now = Set.copyOf(resident.shell.tree.tasks());
        boolean changed = !now.equals(seen);
        if (!changed && !stuck && !dead) {
            return false;
        }
        seen = now;
        lingering = null;
        Mailbox.answer(call, changed && !dead);
        return true;
    }

    /** From now on nothing that the job says counts. */
    void die() {
        dead = true;
    }

    /** The body of {@link Mail#ENDS}, once that step has been taken. */
    byte @Nullable [] result() {
        return result;
    }

    int exitCode() {
        return exitCode.orElse(resident.shell.tree.exitCode());
    }
}
