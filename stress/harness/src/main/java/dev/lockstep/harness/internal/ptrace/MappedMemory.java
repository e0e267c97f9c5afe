package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Lives;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable.SharedMap;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.time.Timer;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes steps of the calls between which a process may touch a shared map, and of the futexes in one. */
final class MappedMemory {
    private static final int FUTEX_COMMAND = 0x7f;
    private static final int FUTEX_PRIVATE = 0x80;
    private static final Set<Integer> WAITS = Set.of(0, 9);
    private static final Set<Integer> WAKES = Set.of(1, 10);

    private static final int STANDARD_ERROR = 2;
    private static final int MOST_BYTES_HASHED = 1 << 20;

    private final ProcessTree tree;
    private final Lives lives;
    private final VirtualCalls virtual;
    private final Consumer<Task> timeOut;
    private final Set<Task> pastTheGate = new HashSet<>();
    private final Map<Task, Wait> waits = new HashMap<>();
    private boolean residentHasMapped;

    /** @param wakes how often the futex had been woken when the wait began */
    private record Wait(long wakes, Optional<Timer> timer) {}

    /** The last argument ends a task's waiting call with {@code ETIMEDOUT}. */
    MappedMemory(ProcessTree tree, Lives lives, VirtualCalls virtual, Consumer<Task> timeOut) {
        this.tree = tree;
        this.lives = lives;
        this.virtual = virtual;
        this.timeOut = timeOut;
    }

    /**
     * Returns the step that comes before a call which is none itself, or null if the call needs none or has had it.
     */
    Handling.@Nullable Step gate(Call call) {
        Task task = call.task();
        boolean mapped = !task.descriptors.maps.isEmpty();
        residentHasMapped |= mapped && task.lineage.isResident;
        boolean needed =
                (task.lineage.isResident ? residentHasMapped : mapped) && !task.isOfRuntime() && isInTheSource(call);
        if (pastTheGate.remove(task) || !needed) {
            return null;
        }
        return new Handling.Step(
                Operation.gate("at a system call"),
                call.registers().skipped(0),
                result -> {
                    pastTheGate.add(task);
                    return StepResult.OK;
                },
                true);
    }

    /** It stays so once it is, since a collector unmaps at another time in each run. */
    boolean residentHasMapped() {
        return residentHasMapped;
    }

    /** A runtime's threads make other calls in each run, so beside them only what is surely the program's own counts. */
    private boolean isInTheSource(Call call) {
        Task task = call.task();
        return switch (call.syscall()) {
            case EXIT_GROUP, MUNMAP, TIME, GETTIMEOFDAY, CLOCK_GETTIME -> false;
            case CLOCK_NANOSLEEP -> true;
            case WRITE, WRITEV -> call.intAt(0) <= STANDARD_ERROR || tree.isAlone(task);
            case FUTEX -> !task.lineage.hasThreads;
            default -> tree.isAlone(task);
        };
    }

    /** Hashes what a process with threads can write through its maps, or is empty if there is no such process. */
    OptionalLong bytesBesideThreads() {
        return tree.tasks().stream()
                .filter(task -> task.tid == task.pid && !tree.isAlone(task))
                .flatMapToLong(task -> task.descriptors.maps.stream()
                        .mapToLong(map -> task.read(map.start(), (int) Math.min(map.length(), MOST_BYTES_HASHED))
                                .hashCode()))
                .reduce(Long::sum);
    }

    /** Returns null unless the call is on a futex in a shared map. */
    @Nullable
    Handling futex(Call call) {
        long address = call.longAt(0);
        SharedMap map = call.syscall() != Syscall.FUTEX || call.hasBit(1, FUTEX_PRIVATE)
                ? null
                : call.task().descriptors.mapAt(address);
        if (map == null) {
            return null;
        }
        String futex = map.file().identity + "+" + (map.offset() + address - map.start());
        int command = call.intAt(1) & FUTEX_COMMAND;
        if (WAKES.contains(command)) {
            return new Handling.Step(step(map, Op.UNLOCK), call.registers(), Handling::plainResult)
                    .then(result -> lives.wake(futex));
        }
        return WAITS.contains(command)
                ? new Handling.Step(
                        step(map, Op.LOCK_EXCLUSIVE).with(Flag.BLOCKING),
                        call.registers().skipped(0),
                        result -> waitOn(futex, call))
                : new Handling.Unmodelled("used a futex in a shared map for more than to wait and to wake");
    }

    private static Operation step(SharedMap map, Op op) {
        return map.file().step(op, Flag.FUTEX, Flag.SINCE_VERSION_2).failingOnlyWith();
    }

    /** A wait may end for no reason, so a wake-up lets every waiter look again. */
    private StepResult waitOn(String futex, Call call) {
        Task task = call.task();
        Wait wait = waits.get(task);
        if (task.peekInt(call.longAt(0)) != call.intAt(2) || (wait != null && wait.wakes() != lives.wakes(futex))) {
            endWait(task);
            return StepResult.OK;
        }
        if (wait == null) {
            Optional<Timer> timer = virtual.timeOutOf(call).stream()
                    .mapToObj(length -> virtual.timers.after(length, task, Timer.Kind.SLEEP, () -> {
                        endWait(task);
                        timeOut.accept(task);
                    }))
                    .findFirst();
            waits.put(task, new Wait(lives.wakes(futex), timer));
        }
        return StepResult.BLOCKED;
    }

    void endWait(Task task) {
        Wait wait = waits.remove(task);
        if (wait != null) {
            wait.timer().ifPresent(virtual.timers::cancel);
        }
    }
}
