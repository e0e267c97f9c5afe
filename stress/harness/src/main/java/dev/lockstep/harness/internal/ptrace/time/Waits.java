package dev.lockstep.harness.internal.ptrace.time;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns a sleep or a timed wait into a wait with no end, and a timer that interrupts it. So the kernel still wakes the
 * task for whatever else it waits for.
 */
final class Waits {
    private static final int RELATIVE = -1;
    private static final int TIMER_ABSTIME = 1;
    private static final int FUTEX_COMMAND = 0x7f;
    private static final int FUTEX_CLOCK_REALTIME = 0x100;
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_LOCK_PI = 6;
    private static final Set<Integer> FUTEX_WAITS_UNTIL = Set.of(9, 11, 13);
    private static final int FIRST_RESTART_CODE = 512;
    private static final int MOST_DESCRIPTORS = 1 << 20;

    private final Clocks clocks;
    private final Timers timers;

    /**
     * Where a call has its time-out.
     *
     * @param format null for a number of milliseconds
     * @param clock the clock that it is a reading of, or {@link #RELATIVE}
     * @param timedOut what the call returns when it runs out
     */
    private record TimeOut(int index, @Nullable TimeFormat format, int clock, long timedOut) {
        static TimeOut after(int index, long timedOut) {
            return new TimeOut(index, TimeFormat.TIMESPEC, RELATIVE, timedOut);
        }

        static TimeOut until(int index, int clock) {
            return new TimeOut(index, TimeFormat.TIMESPEC, clock, -Errno.ETIMEDOUT.number);
        }
    }

    Waits(Clocks clocks, Timers timers) {
        this.clocks = clocks;
        this.timers = timers;
    }

    private static @Nullable TimeOut timeOutOf(Call call) {
        return switch (call.syscall()) {
            case NANOSLEEP -> TimeOut.after(0, 0);
            case CLOCK_NANOSLEEP ->
                Clocks.isVirtual(call.intAt(0))
                        ? new TimeOut(
                                2, TimeFormat.TIMESPEC, call.hasBit(1, TIMER_ABSTIME) ? call.intAt(0) : RELATIVE, 0)
                        : null;
            case POLL -> new TimeOut(2, null, RELATIVE, 0);
            case EPOLL_WAIT, EPOLL_PWAIT -> new TimeOut(3, null, RELATIVE, 0);
            case PPOLL -> TimeOut.after(2, 0);
            case EPOLL_PWAIT2 -> TimeOut.after(3, 0);
            case SELECT -> new TimeOut(4, TimeFormat.TIMEVAL, RELATIVE, 0);
            case PSELECT6 -> TimeOut.after(4, 0);
            case RT_SIGTIMEDWAIT -> TimeOut.after(2, -Errno.EAGAIN.number);
            case SEMTIMEDOP -> TimeOut.after(3, -Errno.EAGAIN.number);
            case MQ_TIMEDSEND, MQ_TIMEDRECEIVE -> TimeOut.until(4, Clocks.REALTIME);
            case FUTEX_WAITV -> TimeOut.until(3, call.intAt(4));
            case FUTEX_WAIT -> TimeOut.until(4, call.intAt(5));
            case FUTEX -> timeOutOfFutex(call);
            default -> null;
        };
    }

    private static @Nullable TimeOut timeOutOfFutex(Call call) {
        int command = call.intAt(1) & FUTEX_COMMAND;
        if (command == FUTEX_WAIT) {
            return TimeOut.after(3, -Errno.ETIMEDOUT.number);
        }
        boolean real = command == FUTEX_LOCK_PI || call.hasBit(1, FUTEX_CLOCK_REALTIME);
        return command == FUTEX_LOCK_PI || FUTEX_WAITS_UNTIL.contains(command)
                ? TimeOut.until(3, real ? Clocks.REALTIME : Clocks.MONOTONIC)
                : null;
    }

    /** How long the call would wait. It is empty if that is for ever, or if the kernel would answer at once. */
    OptionalLong lengthOf(Call call) {
        TimeOut timeOut = timeOutOf(call);
        if (timeOut == null || call.longAt(timeOut.index()) == 0) {
            return OptionalLong.empty();
        }
        long time = timeOut.format() == null
                ? TimeUnit.MILLISECONDS.toNanos(call.intAt(timeOut.index()))
                : timeOut.format().read(call.task(), call.longAt(timeOut.index()));
        return time <= 0
                ? OptionalLong.empty()
                : OptionalLong.of(timeOut.clock() == RELATIVE ? time : clocks.until(timeOut.clock(), time));
    }

    Handling wait(Call call) {
        TimeOut timeOut = timeOutOf(call);
        OptionalLong length = lengthOf(call);
        if (timeOut == null || length.isEmpty()) {
            return Handling.PASS;
        }
        Timer.Kind kind = switch (call.syscall()) {
            case NANOSLEEP -> Timer.Kind.PAUSE;
            case CLOCK_NANOSLEEP -> Timer.Kind.SLEEP;
            default -> Timer.Kind.WAIT;
        };
        if (call.task().isOfRuntime()) {
            return housekeeping(call, timeOut, kind);
        }
        Timer timer = timers.after(length.getAsLong(), call.task(), kind, call.task()::interrupt);
        Registers endless = kind == Timer.Kind.WAIT
                ? withoutTimeOut(call, timeOut)
                : call.registers().calling(Syscall.PAUSE);
        call.task().inTimedWait = true;
        return new Handling.Swap(endless, result -> {
            call.task().inTimedWait = false;
            timers.cancel(timer);
            boolean interrupted = Errno.EINTR.is(result) || (Errno.failed(result) && -result >= FIRST_RESTART_CODE);
            boolean ranOut = timer.fired && interrupted;
            leaveResults(call, timeOut, ranOut, ranOut ? 0 : timers.remaining(timer));
            return call.registers().withResult(ranOut ? timeOut.timedOut() : result);
        });
    }

    private static Registers withoutTimeOut(Call call, TimeOut timeOut) {
        return call.registers().withArgument(timeOut.index(), timeOut.format() == null ? -1 : 0);
    }

    /** A runtime's periodic work can wait until it is asked for. Its sleeps only let another thread get on. */
    private static Handling housekeeping(Call call, TimeOut timeOut, Timer.Kind kind) {
        return new Handling.Swap(
                kind == Timer.Kind.WAIT
                        ? withoutTimeOut(call, timeOut)
                        : call.registers().calling(Syscall.SCHED_YIELD),
                call.registers()::withResult);
    }

    /** Writes what the kernel would have: the time that is left, and that no descriptor is ready. */
    private static void leaveResults(Call call, TimeOut timeOut, boolean ranOut, long left) {
        Task task = call.task();
        switch (call.syscall()) {
            case NANOSLEEP, CLOCK_NANOSLEEP -> {
                if (!ranOut && timeOut.clock() == RELATIVE) {
                    TimeFormat.TIMESPEC.write(task, call.longAt(timeOut.index() + 1), left);
                }
            }
            case PPOLL -> TimeFormat.TIMESPEC.write(task, call.longAt(timeOut.index()), left);
            case SELECT, PSELECT6 -> {
                requireNonNull(timeOut.format()).write(task, call.longAt(timeOut.index()), left);
                int words = (Math.min(call.intAt(0), MOST_DESCRIPTORS) + Long.SIZE - 1) / Long.SIZE;
                for (int set = 1; ranOut && set <= 3; set++) {
                    task.write(call.longAt(set), new byte[Long.BYTES * words]);
                }
            }
            default -> {}
        }
    }
}
