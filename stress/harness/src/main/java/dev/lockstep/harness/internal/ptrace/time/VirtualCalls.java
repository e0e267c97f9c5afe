package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Processors;
import dev.lockstep.harness.internal.ptrace.process.StartingStack;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.EnumSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table of the calls about time and chance, for one process tree. */
public final class VirtualCalls {
    private static final Set<Syscall> ALARMS = EnumSet.of(
            Syscall.ALARM,
            Syscall.SETITIMER,
            Syscall.GETITIMER,
            Syscall.TIMERFD_SETTIME,
            Syscall.TIMERFD_GETTIME,
            Syscall.TIMER_CREATE,
            Syscall.TIMER_SETTIME,
            Syscall.TIMER_GETTIME,
            Syscall.TIMER_DELETE);

    private static final Set<Syscall> ANSWERED = Stream.concat(
                    EnumSet.range(Syscall.POLL, Syscall.FUTEX_WAIT).stream(), ALARMS.stream())
            .collect(Collectors.toUnmodifiableSet());

    /** Where a command that is not stepped has to stop. */
    public static final Set<Syscall> ALL = Stream.concat(
                    ANSWERED.stream(),
                    Stream.of(
                            Syscall.READ,
                            Syscall.STAT,
                            Syscall.LSTAT,
                            Syscall.FSTAT,
                            Syscall.NEWFSTATAT,
                            Syscall.STATX,
                            Syscall.UTIME,
                            Syscall.UTIMES,
                            Syscall.FUTIMESAT,
                            Syscall.UTIMENSAT))
            .collect(Collectors.toUnmodifiableSet());

    public final Timers timers;
    private final VirtualClock clock;
    private final Clocks clocks;
    private final Waits waits;
    private final Alarms alarms;
    private final FileTimes fileTimes;
    private final Entropy entropy;
    private boolean clockWasRead;

    /** The name seeds its random bytes. */
    public VirtualCalls(
            String name, ProcessTree tree, RawFiles files, VirtualClock clock, Consumer<String> unmodelled) {
        this.clock = clock;
        timers = new Timers(tree, clock.now(), this::timeMoved);
        clocks = new Clocks(tree, clock, timers);
        waits = new Waits(clocks, timers);
        alarms = new Alarms(tree, files, clocks, timers, unmodelled);
        fileTimes = new FileTimes(clock, files);
        entropy = new Entropy(name, files);
    }

    private void timeMoved() {
        clocks.moved();
    }

    public static boolean readsAClock(Call call) {
        return call.syscall() == Syscall.TIME
                || call.syscall() == Syscall.GETTIMEOFDAY
                || call.syscall() == Syscall.CLOCK_GETTIME;
    }

    /** Whether the call is about nothing but time or chance. */
    public static boolean answers(Call call) {
        return ANSWERED.contains(call.syscall());
    }

    /** Does what such a call asks for, and adds to the handling of any other what time and chance ask of it. */
    public Handling around(Call call, Handling handling) {
        if (readsAClock(call)) {
            int id = call.syscall() == Syscall.CLOCK_GETTIME ? call.intAt(0) : Clocks.REALTIME;
            if (call.task().isOfRuntime() && Clocks.isVirtual(id)) {
                return clocks.readForRuntime(call, id, clockWasRead);
            }
            clockWasRead |= Clocks.isVirtual(id);
            return Clocks.isVirtual(id) ? clocks.read(call, id) : Handling.PASS;
        }
        clocks.didSomethingElse(call.task());
        if (call.syscall() == Syscall.GETRANDOM) {
            return entropy.fill(call, 0);
        }
        if (call.syscall() == Syscall.SCHED_GETAFFINITY) {
            return new Handling.Follow(bytes -> Processors.tell(call.task(), call.longAt(2), bytes));
        }
        if (answers(call)) {
            return ALARMS.contains(call.syscall()) ? alarms.plan(call) : waits.wait(call);
        }
        if (!(handling instanceof Handling.Step)) {
            clock.stampAt(timers.now());
        }
        return switch (call.syscall()) {
            case STAT, LSTAT, FSTAT, NEWFSTATAT, STATX -> fileTimes.translating(call, handling);
            case UTIME, UTIMES, FUTIMESAT, UTIMENSAT -> {
                fileTimes.noteGiven(call);
                yield handling;
            }
            case READ ->
                handling instanceof Handling.Pass && entropy.isReadFromDevice(call) ? entropy.fill(call, 1) : handling;
            default -> handling;
        };
    }

    public void executed(Task task) {
        StartingStack.tame(task, entropy.of(task));
        alarms.executed(task);
    }

    /** Lets the clocks show that a task has computed for so long. No timer goes by that. */
    public void computed(long nanos) {
        clocks.creep(nanos);
    }

    /** What the monotonic clock shows. */
    public long uptime() {
        return clocks.uptime();
    }

    /** Sets that clock, which must not go back in a process that has seen an earlier schedule's. */
    public void resumeFrom(long uptime) {
        clocks.resumeFrom(uptime);
    }

    public OptionalLong timeOutOf(Call call) {
        return waits.lengthOf(call);
    }

    /** Returns whether a clock has been read since this was last asked. */
    public boolean takeClockWasRead() {
        boolean was = clockWasRead;
        clockWasRead = false;
        return was;
    }
}
