package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import org.jspecify.annotations.Nullable;

/** One opening of a watched file, shared by the descriptors that are duplicated or inherited from it. */
final class OpenFile {
    final long handle;
    final String identity;
    /** The name that it was opened by. */
    final String path;

    final boolean writable;

    /** The step that took its {@code flock}, if it holds one. */
    @Nullable
    Op flock;

    /** Whether it may hold an open-file-description lock. */
    boolean rangeLocked;

    /** Set by an injected short write, whose remainder is refused. */
    boolean diskFull;

    OpenFile(long handle, String identity, String path, boolean writable) {
        this.handle = handle;
        this.identity = identity;
        this.path = path;
        this.writable = writable;
    }

    boolean isLocked() {
        return flock != null || rangeLocked;
    }
}
