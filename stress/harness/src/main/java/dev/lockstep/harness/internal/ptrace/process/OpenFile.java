package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import org.jspecify.annotations.Nullable;

/** One opening of a watched file, shared by the descriptors that are duplicated or inherited from it. */
public final class OpenFile {
    public final long handle;
    public final String identity;

    /** The name that it was opened by. */
    public final String path;

    public final boolean writable;

    /** Whether version 1 would have watched it. If not, no step on it counts in a schedule of that version. */
    public final boolean knownToVersion1;

    public final Description description;

    /** What the kernel keeps for an opening, which a copy that was sent over a socket shares. */
    public static final class Description {
        /** The step that took its {@code flock}, if it holds one. */
        public @Nullable Op flock;

        /** Whether it may hold an open-file-description lock. */
        public boolean rangeLocked;

        /** Whether it has been sent over a socket, after which no close is sure to be the last. */
        public boolean sent;

        /** Moves on with each read, and comes back to the same when a program seeks back. */
        public long place;

        /** Whether the program has moved its offset, as one that works on records does. */
        public boolean hasSought;

        /** Whether it was opened with {@code O_SYNC} or {@code O_DSYNC}. */
        public boolean durable;

        /** Set by an injected {@code ENOSPC}, for good. */
        public boolean diskFull;

        /** Whether the next write is the rest of a short one, which is refused with no step of its own. */
        public boolean cutShort;
    }

    public OpenFile(long handle, String identity, String path, boolean writable, boolean knownToVersion1) {
        this(handle, identity, path, writable, knownToVersion1, new Description());
    }

    private OpenFile(
            long handle,
            String identity,
            String path,
            boolean writable,
            boolean knownToVersion1,
            Description description) {
        this.handle = handle;
        this.identity = identity;
        this.path = path;
        this.writable = writable;
        this.knownToVersion1 = knownToVersion1;
        this.description = description;
    }

    public OpenFile received() {
        return new OpenFile(handle, identity, path, writable, false, description);
    }

    public boolean isLocked() {
        return description.flock != null || description.rangeLocked;
    }

    public Operation step(Op op, Flag... flags) {
        Operation operation = Operation.onHandle(op, path, handle, flags);
        operation = op == Op.WRITE && description.durable ? operation.with(Flag.DURABLE) : operation;
        return knownToVersion1 ? operation : operation.with(Flag.SINCE_VERSION_2);
    }
}
