package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;

/** The calls whose errors are not the usual ones of their kind of step, by their manual pages. */
final class ManualPages {
    private ManualPages() {}

    static Operation withErrorsOf(Syscall call, Operation operation) {
        boolean byName = operation.handle() == Operation.NO_HANDLE;
        return switch (call) {
            case FALLOCATE -> operation.failingOnlyWith(IoError.EIO, IoError.ENOSPC);
            case MKNOD, MKNODAT, SETXATTR, LSETXATTR, FSETXATTR, SETXATTRAT ->
                byName
                        ? operation.failingOnlyWith(IoError.EIO, IoError.ENOSPC, IoError.EACCES)
                        : operation.failingOnlyWith(IoError.EIO, IoError.ENOSPC);
            // These answer from memory.
            case LSEEK, MMAP, FSTAT -> operation.failingOnlyWith();
            case NEWFSTATAT, STATX, IOCTL ->
                byName || operation.op() == Op.WRITE ? operation : operation.failingOnlyWith();
            default -> operation;
        };
    }
}
