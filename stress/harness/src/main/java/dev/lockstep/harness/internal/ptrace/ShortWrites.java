package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.DescriptorInfo;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** How a full disk cuts a write short. */
final class ShortWrites {
    private static final int VECTOR_BYTES = 16;
    private static final int MOST_VECTORS = 1024;

    private ShortWrites() {}

    /** A write with the second half of its bytes left out, and what puts the task's memory right after it. */
    record Half(Registers issued, Runnable restore) {
        Half(Registers issued) {
            this(issued, () -> {});
        }
    }

    /** Returns null if the call cannot be cut. */
    static @Nullable Half of(Call call, RawFiles files) {
        return switch (call.syscall()) {
            case WRITEV, PWRITEV, PWRITEV2 -> ofVectors(call);
            case SENDFILE -> ofCopy(call, 1, 3, files);
            case SPLICE, COPY_FILE_RANGE -> ofCopy(call, 0, 4, files);
            default -> asInVersion1(call);
        };
    }

    /** It cut no copy, and no buffer of several. */
    static @Nullable Half asInVersion1(Call call) {
        return switch (call.syscall()) {
            case WRITE, PWRITE -> halving(call, 2, call.longAt(2));
            case WRITEV, PWRITEV, PWRITEV2 -> halving(call, 2, call.intAt(2));
            default -> null;
        };
    }

    private static @Nullable Half halving(Call call, int argument, long count) {
        return count < 2 ? null : new Half(call.registers().withArgument(argument, count / 2));
    }

    /** Most programs ask for far more than the source holds. The argument after the source may point to its offset. */
    private static @Nullable Half ofCopy(Call call, int source, int count, RawFiles files) {
        Task task = call.task();
        long asked = call.longAt(count) < 0 ? Long.MAX_VALUE : call.longAt(count);
        RawFiles.Status from = files.stat(task.proc("fd/" + call.intAt(source)));
        if (from == null || from.isPipe()) {
            return halving(call, count, asked);
        }
        long offset = call.longAt(source + 1) == 0
                ? DescriptorInfo.of(task, call.intAt(source), files).position()
                : task.peek(call.longAt(source + 1));
        return halving(call, count, Math.min(asked, from.size() - offset));
    }

    // The program's own vector is shortened for the call: Go's stacks have no free space for a copy.
    private static @Nullable Half ofVectors(Call call) {
        Task task = call.task();
        long[] fields = LongStream.range(0, Math.min(call.intAt(2), MOST_VECTORS))
                .map(index -> call.longAt(1) + index * VECTOR_BYTES + Long.BYTES)
                .toArray();
        long left = LongStream.of(fields).map(task::peek).sum() / 2;
        for (int index = 0; index < fields.length && left > 0; index++) {
            long field = fields[index];
            long length = task.peek(field);
            if (length >= left) {
                task.poke(field, left);
                return new Half(call.registers().withArgument(2, index + 1L), () -> task.poke(field, length));
            }
            left -= length;
        }
        return null;
    }
}
