package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/** The two-word forms in which the kernel takes and gives a time. */
enum TimeFormat {
    TIMESPEC(1),
    TIMEVAL(1000);

    static final int BYTES = 16;
    static final long INVALID = -1;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final long unit;

    TimeFormat(long unit) {
        this.unit = unit;
    }

    /** Returns nanoseconds, as many as fit, or {@link #INVALID} for what the kernel would refuse. */
    long read(Task task, long address) {
        ByteBuffer words = task.read(address, BYTES);
        long seconds = words.getLong();
        long part = words.getLong();
        if (seconds < 0 || part < 0 || part >= SECOND / unit) {
            return INVALID;
        }
        return Math.min(TimeUnit.SECONDS.toNanos(seconds), Long.MAX_VALUE - SECOND) + part * unit;
    }

    /** A null address asks for nothing. Returns false for a bad one. */
    boolean write(Task task, long address, long nanos) {
        return address == 0 || task.writeWords(address, nanos / SECOND, nanos % SECOND / unit);
    }
}
