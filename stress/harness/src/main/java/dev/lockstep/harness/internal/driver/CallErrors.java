package dev.lockstep.harness.internal.driver;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Which errors a step can be given. */
public final class CallErrors {
    private CallErrors() {}

    /** Whether a real system could answer the step with this error now. A search injects only these. */
    public static boolean canGive(Operation operation, IoError error) {
        // Opening a file that exists takes no room.
        return operation.errors().contains(error)
                && !(error == IoError.ENOSPC && operation.op() == Op.CREATE && Files.exists(Path.of(operation.path())));
    }

    /** Whether a disk that stays full refuses the step. An empty file or a name may still fit. */
    public static boolean needsBlocks(Operation operation) {
        return (operation.op() == Op.WRITE || operation.op() == Op.TRUNCATE)
                && operation.errors().contains(IoError.ENOSPC);
    }

    /** A script or a written schedule may ask for more: all that version 1 gave to this kind of step. */
    public static boolean accepts(Operation operation, IoError error) {
        Op op = operation.op();
        return operation.errors().contains(error)
                || usual(op, operation.handle()).contains(error)
                || (error == IoError.EIO && (op == Op.LOCK_SHARED || op == Op.LOCK_EXCLUSIVE));
    }

    /** The errors of the call that is most often behind such a step. A driver corrects them for the others. */
    static Set<IoError> usual(Op op, long handle) {
        boolean byName = handle == Operation.NO_HANDLE;
        return switch (op) {
            case PAUSE, EXIT, KILL, UNLOCK, CLOSE -> Set.of();
            case CREATE -> Set.of(IoError.EIO, IoError.ENOSPC, IoError.EACCES, IoError.EMFILE);
            case OPEN, LIST -> byName ? Set.of(IoError.EIO, IoError.EACCES, IoError.EMFILE) : Set.of(IoError.EIO);
            case WRITE, SYNC -> Set.of(IoError.EIO, IoError.ENOSPC);
            case MKDIR, RENAME, LINK, SYMLINK -> Set.of(IoError.EIO, IoError.ENOSPC, IoError.EACCES);
            case READ -> Set.of(IoError.EIO);
            case LOCK_SHARED, LOCK_EXCLUSIVE -> Set.of(IoError.ENOLCK);
            case STAT, ACCESS, DELETE, READLINK, SETATTR, TRUNCATE ->
                byName ? Set.of(IoError.EIO, IoError.EACCES) : Set.of(IoError.EIO);
        };
    }
}
