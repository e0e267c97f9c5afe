package dev.lockstep.harness.internal.driver;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A step as every driver describes it.
 *
 * @param path an absolute path, whose links the harness resolves. With a handle it is only shown, unless the handle
 *     is unknown. For {@code PAUSE} it is the label, and for {@code EXIT} it is empty.
 * @param target the new name of {@code RENAME} and {@code LINK}, else empty
 * @param handle the open file that the step works on, as an earlier {@link StepResult#opened} named it, or {@link
 *     #NO_HANDLE}. Duplicated and inherited descriptors share one handle.
 * @param source the open file that a {@code WRITE} copies from, or {@link #NO_HANDLE}
 * @param errors what the call behind the step can fail with
 * @param range the bytes of an {@code fcntl} lock, an {@code msync}, a read or a write, or null for all
 */
public record Operation(
        Op op,
        String path,
        String target,
        long handle,
        long source,
        Set<Flag> flags,
        Set<IoError> errors,
        @Nullable Range range) {
    public static final long NO_HANDLE = -1;

    /** The label of the step with which an actor starts late. */
    public static final String START = "at the start";

    public enum Flag {
        /** {@code CREATE} fails if the name exists, even as a dangling link. */
        EXCLUSIVE,
        TRUNCATE,
        APPEND,
        /** A link in the last place is not followed. Steps that work on names, such as {@code DELETE}, imply it. */
        NOFOLLOW,
        /** {@code LINK} follows a link in the last place of its first path. */
        FOLLOW,
        /** The lock would wait. */
        BLOCKING,
        /** The lock belongs to the process, as with {@code fcntl}, and not to the open file, as with {@code flock}. */
        FCNTL,
        /** Locks may survive this release: it closes one of two descriptors, ends a child, or unlocks a range. */
        PARTIAL,
        /** {@code RENAME} swaps the two names. */
        EXCHANGE,
        /** The file is opened for writing. */
        WRITABLE,
        /** {@code READ} runs the file as a program. */
        RUNS,
        /** {@code READ} maps the file, so later reads are no steps. */
        MAPS,
        /** The map is shared, so it shows what others write. With {@link #WRITABLE} it can write too. */
        SHARES,
        /** The lock is a futex in a shared map: to take it is to wait, and to release it is to wake. */
        FUTEX,
        /** {@code ACCESS} asks whether the process lives whose key the handle is. */
        PROCESS,
        /** Besides what it says, the step may release any lock of the actor. */
        RELEASES,
        /** {@code LIST} only opens the directory. */
        OPENS_ONLY,
        /** The driver sorts the directory's entries, and the actor never sees their own order. */
        SORTS,
        /** {@code ACCESS} opens a new file with no name, in that directory. */
        NAMELESS,
        /** {@code ACCESS} asks how much room the file system has. */
        SPACE,
        /** {@code READ} hands the file's own pages to a pipe or a socket. */
        LENDS,
        /** The step sets the time of a file outside the root. */
        STAMPS,
        /** The write is synced before it returns. On an open, every write to that file will be. */
        DURABLE,
        /** {@code SETATTR} sets something that the harness cannot read, such as an access control list. */
        UNREADABLE,
        /** {@code SYNC} leaves the file's attributes out. */
        DATA_ONLY,
        /** {@code SYNC} is for the whole file system. */
        WHOLE_DISK,
        /** {@code SYNC} only starts the writing, and promises nothing. */
        UNPROMISED,
        /** The driver can take the step without its lock, its {@code O_EXCL} or its {@code RENAME_NOREPLACE}. */
        GUARDS,
        /** Version 1 had no such step, so its schedules do not count it. */
        SINCE_VERSION_2
    }

    /** The bytes from {@code first} to {@code last}, both included, that a process asks for. */
    public record Range(long process, long first, long last) {
        /** For a lock that belongs to the open file. */
        public static final long NO_PROCESS = 0;

        public static final Range WHOLE = new Range(NO_PROCESS, 0, Long.MAX_VALUE);

        public static Range ofBytes(long first, long count) {
            return new Range(NO_PROCESS, first, first + count - 1);
        }

        public boolean isEmpty() {
            return first < 0 || last < first;
        }
    }

    public static Operation on(Op op, String path, Flag... flags) {
        return onHandle(op, path, NO_HANDLE, flags);
    }

    public static Operation onHandle(Op op, String path, long handle, Flag... flags) {
        return new Operation(op, path, "", handle, NO_HANDLE, Set.of(flags), CallErrors.usual(op, handle), null);
    }

    public static Operation between(Op op, String path, String target, Flag... flags) {
        return new Operation(
                op, path, target, NO_HANDLE, NO_HANDLE, Set.of(flags), CallErrors.usual(op, NO_HANDLE), null);
    }

    /** A step that only lets an actor go on. */
    public static Operation gate(String label) {
        return on(Op.PAUSE, label, Flag.SINCE_VERSION_2);
    }

    public static Operation exit(Flag... flags) {
        return on(Op.EXIT, "", flags);
    }

    public Operation with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new Operation(op, path, target, handle, source, more, errors, range);
    }

    public Operation without(Flag flag) {
        if (!has(flag)) {
            return this;
        }
        Set<Flag> fewer = EnumSet.copyOf(flags);
        fewer.remove(flag);
        return new Operation(op, path, target, handle, source, fewer, errors, range);
    }

    /** The same step on an open file, whatever its path leads to by now. */
    public Operation through(long open) {
        return new Operation(op, path, target, open, source, flags, errors, range);
    }

    public Operation copyingFrom(long from) {
        return new Operation(op, path, target, handle, from, flags, errors, range);
    }

    public Operation failingOnlyWith(IoError... possible) {
        return new Operation(op, path, target, handle, source, flags, Set.of(possible), range);
    }

    public Operation over(Range bytes) {
        return new Operation(op, path, target, handle, source, flags, errors, bytes);
    }

    /** The range of a lock that would wait and belongs to the process, which the kernel may refuse. */
    public @Nullable Range waitsFor() {
        return has(Flag.BLOCKING) && range != null && range.process() != Range.NO_PROCESS ? range : null;
    }

    /** Otherwise its path is only a label. */
    public boolean namesAFile() {
        return op != Op.PAUSE && !has(Flag.PROCESS);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** The first version of the notation that counts this step. */
    public int version() {
        return has(Flag.SINCE_VERSION_2) ? 2 : 1;
    }
}
