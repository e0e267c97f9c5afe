package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.LongStream;

/** Decides on reads and writes, and says which bytes they work on where that is worth a look. */
final class Transfers {
    private static final int RWF_DSYNC = 2;
    private static final int RWF_SYNC = 4;
    private static final int RWF_APPEND = 0x10;
    private static final int MOST_VECTORS = 1024;
    private static final Set<Syscall> AT_THE_OFFSET =
            EnumSet.of(Syscall.READ, Syscall.READV, Syscall.WRITE, Syscall.WRITEV);
    private static final Set<Syscall> OF_ONE_BUFFER =
            EnumSet.of(Syscall.READ, Syscall.PREAD, Syscall.WRITE, Syscall.PWRITE);

    private final RawFiles files;
    private final DescriptorCalls open;

    Transfers(RawFiles files, DescriptorCalls open) {
        this.files = files;
        this.open = open;
    }

    Handling read(Call call) {
        Handling handling = open.use(call, Op.READ, call.intAt(0));
        if (!(handling instanceof Handling.Step step) || !choosesItsPlace(call)) {
            return handling;
        }
        long first = givesPlace(call) ? call.longAt(3) : infoOf(call).position();
        return step.describedAs(step.operation().over(Operation.Range.ofBytes(first, length(call))));
    }

    /** A write that syncs itself always says which bytes, since it syncs no others. */
    Handling write(Call call) {
        Handling handling = open.use(call, Op.WRITE, call.intAt(0));
        if (!(handling instanceof Handling.Step step) || step.operation().op() != Op.WRITE) {
            return handling;
        }
        Operation write = asksFor(call, RWF_DSYNC | RWF_SYNC) ? step.operation().with(Flag.DURABLE) : step.operation();
        if (!write.has(Flag.DURABLE) && !choosesItsPlace(call)) {
            return step;
        }
        DescriptorInfo info = infoOf(call);
        long first = givesPlace(call) ? call.longAt(3) : info.position();
        return step.describedAs(
                info.appends() || asksFor(call, RWF_APPEND)
                        ? write.with(Flag.APPEND)
                        : write.over(Operation.Range.ofBytes(first, length(call))));
    }

    private static boolean asksFor(Call call, int options) {
        return call.syscall() == Syscall.PWRITEV2 && call.hasBit(5, options);
    }

    private static boolean choosesItsPlace(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        return file != null && !file.description.sent && (givesPlace(call) || file.description.hasSought);
    }

    private static boolean givesPlace(Call call) {
        return !AT_THE_OFFSET.contains(call.syscall()) && call.longAt(3) >= 0;
    }

    private DescriptorInfo infoOf(Call call) {
        return DescriptorInfo.of(call.task(), call.intAt(0), files);
    }

    private static long length(Call call) {
        return OF_ONE_BUFFER.contains(call.syscall())
                ? call.longAt(2)
                : LongStream.range(0, Math.min(call.intAt(2), MOST_VECTORS))
                        .map(vector -> call.task().peek(call.longAt(1) + (2 * vector + 1) * Long.BYTES))
                        .sum();
    }
}
