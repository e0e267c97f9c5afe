package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Lineage;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.Vdso;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Answers the calls that read a clock. */
final class Clocks {
    static final int REALTIME = 0;
    static final int MONOTONIC = 1;

    /** With their coarse, raw and alarm kinds. The others count processor time, and stay real. */
    private static final Set<Integer> SINCE_1970 = Set.of(REALTIME, 5, 8, 11);

    private static final Set<Integer> SINCE_BOOT = Set.of(MONOTONIC, 4, 6, 7, 9);

    /** A task that reads the clock so often with no other call waits for it to move: first it creeps, then it sleeps. */
    private static final int READS_BEFORE_CREEPING = 1000;

    private static final int READS_BEFORE_SLEEPING = 3000;
    private static final long CREEP = TimeUnit.MICROSECONDS.toNanos(1);
    private static final long SHORTEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_SLEEP = TimeUnit.MILLISECONDS.toNanos(100);

    /** A program that measures itself needs a clock that moves while it computes. After this long, it follows the real one. */
    private static final long LONGEST_STANDSTILL = TimeUnit.SECONDS.toNanos(2);

    private final ProcessTree tree;
    private final VirtualClock clock;
    private final Timers timers;
    private final Map<Task, Integer> readsInARow = new HashMap<>();
    private final Set<Lineage> rising = new HashSet<>();
    private long crept;
    private long addedUptime;
    private long stillSince = System.nanoTime();
    private long followed;

    Clocks(ProcessTree tree, VirtualClock clock, Timers timers) {
        this.tree = tree;
        this.clock = clock;
        this.timers = timers;
    }

    static boolean isVirtual(int id) {
        return SINCE_1970.contains(id) || SINCE_BOOT.contains(id);
    }

    /** How long it is until that clock shows this time. */
    long until(int id, long time) {
        return Math.max(0, time - reading(id));
    }

    private long reading(int id) {
        return crept
                + (SINCE_1970.contains(id) ? clock.reading(timers.now()) : addedUptime + clock.uptime(timers.now()));
    }

    long uptime() {
        return reading(MONOTONIC);
    }

    void resumeFrom(long uptime) {
        addedUptime += uptime - uptime();
        moved();
    }

    /** @param mayRepeat whether the program's own next readings may go unnoticed */
    Handling readForRuntime(Call call, int id, boolean mayRepeat) {
        Vdso vdso = call.task().lineage.vdso;
        if (mayRepeat && id == MONOTONIC && vdso != null) {
            vdso.repeat(call.task(), reading(id), false);
        }
        return new Handling.Answer(write(call, reading(id)));
    }

    /** Is called at each step, and whenever time has passed. */
    void moved() {
        stillSince = System.nanoTime();
        followed = 0;
        for (Task task : tree.tasks()) {
            if (task.lineage.vdso != null) {
                task.lineage.vdso.forget(task);
            }
        }
    }

    void creep(long nanos) {
        crept += nanos;
        moved();
    }

    void didSomethingElse(Task task) {
        readsInARow.remove(task);
    }

    Handling read(Call call, int id) {
        Task task = call.task();
        int reads = readsInARow.merge(task, 1, Integer::sum);
        crept += reads > READS_BEFORE_CREEPING ? CREEP : 0;
        long overdue = Math.max(0, (System.nanoTime() - stillSince - LONGEST_STANDSTILL) / CREEP * CREEP);
        crept += overdue - followed;
        followed = overdue;
        if (reads <= READS_BEFORE_SLEEPING) {
            long answer = answer(call, id);
            Vdso vdso = task.lineage.vdso;
            if (id == MONOTONIC && vdso != null && overdue == 0) {
                vdso.repeat(task, reading(id), !task.lineage.hasThreads);
            } else if (vdso != null && overdue > 0) {
                vdso.forget(task);
            }
            return new Handling.Answer(answer);
        }
        long length = Math.min(LONGEST_SLEEP, SHORTEST_SLEEP * (reads - READS_BEFORE_SLEEPING));
        timers.after(length, task, Timer.Kind.SLEEP, () -> {
            task.set(call.registers().skipped(answer(call, id)));
            task.resume();
        });
        return Handling.HOLD;
    }

    private long answer(Call call, int id) {
        Task task = call.task();
        // How often a runtime's threads look at the time differs in each run, and must not move it.
        boolean wasRising = task.lineage.hasThreads ? rising.remove(task.lineage) : rising.add(task.lineage);
        if (SINCE_1970.contains(id) || !task.lineage.hasThreads || wasRising) {
            clock.tick();
        }
        return write(call, reading(id));
    }

    private static long write(Call call, long time) {
        Task task = call.task();
        if (call.syscall() == Syscall.TIME) {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(time);
            return call.longAt(0) == 0 || task.writeWords(call.longAt(0), seconds) ? seconds : -Errno.EFAULT.number;
        }
        boolean written = call.syscall() == Syscall.GETTIMEOFDAY
                ? TimeFormat.TIMEVAL.write(task, call.longAt(0), time)
                        && (call.longAt(1) == 0 || task.writeWords(call.longAt(1), 0))
                : TimeFormat.TIMESPEC.write(task, call.longAt(1), time);
        return written ? 0 : -Errno.EFAULT.number;
    }
}
