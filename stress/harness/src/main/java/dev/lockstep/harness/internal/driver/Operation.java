package dev.lockstep.harness.internal.driver;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import java.util.Set;

/**
 * A step as every driver describes it.
 *
 * @param path an absolute path, whose links the harness resolves. With a handle it is only shown, unless the handle
 *     is unknown. For {@code PAUSE} it is the label, and for {@code EXIT} it is empty.
 * @param target the new name of {@code RENAME} and {@code LINK}, else empty
 * @param handle the open file that the step works on, as an earlier {@link StepResult#opened} named it, or {@link
 *     #NO_HANDLE}. Duplicated and inherited descriptors share one handle.
 * @param source the open file that a {@code WRITE} copies from, or {@link #NO_HANDLE}
 */
public record Operation(Op op, String path, String target, long handle, long source, Set<Flag> flags) {
    public static final long NO_HANDLE = -1;

    public enum Flag {
        /** {@code CREATE} fails if the name exists, even as a dangling link. */
        EXCLUSIVE,
        TRUNCATE,
        APPEND,
        /** A link in the last place is not followed. Steps that work on names, such as {@code DELETE}, imply it. */
        NOFOLLOW,
        /** The lock would wait. */
        BLOCKING,
        /** The lock belongs to the process, as with {@code fcntl}, and not to the open file, as with {@code flock}. */
        FCNTL,
        /** Locks may survive this release: it closes one of two descriptors, ends a child, or unlocks a range. */
        PARTIAL,
        /** {@code RENAME} swaps the two names. */
        EXCHANGE
    }

    public static Operation on(Op op, String path, Flag... flags) {
        return onHandle(op, path, NO_HANDLE, flags);
    }

    public static Operation onHandle(Op op, String path, long handle, Flag... flags) {
        return new Operation(op, path, "", handle, NO_HANDLE, Set.of(flags));
    }

    public static Operation between(Op op, String path, String target, Flag... flags) {
        return new Operation(op, path, target, NO_HANDLE, NO_HANDLE, Set.of(flags));
    }

    public static Operation exit(Flag... flags) {
        return on(Op.EXIT, "", flags);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** Returns whether a real system could answer this step with that error. */
    public boolean canFailWith(IoError error) {
        return switch (op) {
            case PAUSE, EXIT, KILL, UNLOCK, CLOSE -> false;
            case CREATE -> true;
            case OPEN -> error != IoError.ENOSPC;
            case LIST -> error == IoError.EIO || (handle == NO_HANDLE && error != IoError.ENOSPC);
            case WRITE, SYNC -> error == IoError.EIO || error == IoError.ENOSPC;
            case MKDIR, RENAME, LINK, SYMLINK -> error != IoError.EMFILE;
            case READ, LOCK_SHARED, LOCK_EXCLUSIVE -> error == IoError.EIO;
            case STAT, ACCESS, DELETE, READLINK, SETATTR, TRUNCATE ->
                error == IoError.EIO || (handle == NO_HANDLE && error == IoError.EACCES);
        };
    }
}
