package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows a program the virtual times of files in place of the kernel's stamps. */
public final class FileTimes {
    private static final int STAT_TIMES = 72;
    private static final int STATX_TIMES = 64;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final VirtualClock clock;
    private final RawFiles files;

    FileTimes(VirtualClock clock, RawFiles files) {
        this.clock = clock;
        this.files = files;
    }

    /** The name by which the driver finds the file whose status a call asks for. */
    public static String pathOf(Call call) {
        return switch (call.syscall()) {
            case STAT, LSTAT -> call.pathAt(WatchedRoot.CURRENT_DIRECTORY, 0);
            case FSTAT -> call.task().proc("fd/" + call.intAt(0));
            default -> call.pathAt(call.intAt(0), 1);
        };
    }

    /** Adds the translation to a call that asks for a file's status. An old file needs none, which saves a stop. */
    Handling translating(Call call, Handling handling) {
        if (handling instanceof Handling.Step step) {
            return step.then(result -> translate(call, result));
        }
        String path = pathOf(call);
        RawFiles.Status name = path.startsWith("/proc/") ? null : files.lstat(path);
        boolean recent = isRecent(name) || ((name == null || name.isLink()) && isRecent(files.stat(path)));
        return recent && handling instanceof Handling.Pass
                ? new Handling.Follow(result -> translate(call, result))
                : handling;
    }

    private boolean isRecent(RawFiles.@Nullable Status file) {
        return file != null && clock.covers(file.changed());
    }

    private void translate(Call call, long result) {
        if (result < 0) {
            return;
        }
        long address = switch (call.syscall()) {
            case STATX -> call.longAt(4) + STATX_TIMES;
            case NEWFSTATAT -> call.longAt(2) + STAT_TIMES;
            default -> call.longAt(1) + STAT_TIMES;
        };
        ByteBuffer times = call.task().read(address, TimeFormat.BYTES * (call.syscall() == Syscall.STATX ? 4 : 3));
        for (int at = 0; at < times.limit(); at += TimeFormat.BYTES) {
            long real = TimeUnit.SECONDS.toNanos(times.getLong(at)) + times.getInt(at + Long.BYTES);
            long virtual = clock.virtualOf(real);
            if (virtual != real) {
                times.putLong(at, virtual / SECOND).putInt(at + Long.BYTES, (int) (virtual % SECOND));
            }
        }
        byte[] bytes = new byte[times.limit()];
        times.get(bytes);
        call.task().write(address, bytes);
    }

    /** Notes the two times that a call is about to set, which are virtual already. */
    void noteGiven(Call call) {
        long address = call.longAt(call.syscall() == Syscall.UTIME || call.syscall() == Syscall.UTIMES ? 1 : 2);
        for (int index = 0; address != 0 && index < 2; index++) {
            clock.given(
                    switch (call.syscall()) {
                        case UTIME -> TimeUnit.SECONDS.toNanos(call.task().peek(address + (long) index * Long.BYTES));
                        case UTIMENSAT ->
                            TimeFormat.TIMESPEC.read(call.task(), address + (long) index * TimeFormat.BYTES);
                        default -> TimeFormat.TIMEVAL.read(call.task(), address + (long) index * TimeFormat.BYTES);
                    });
        }
    }
}
