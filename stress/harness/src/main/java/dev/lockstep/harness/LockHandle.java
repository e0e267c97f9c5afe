package dev.lockstep.harness;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** An open lock file that never waits. Implement it to have {@link Context#openLock} step your own locks. */
public interface LockHandle extends Closeable {
    /** Whom a lock keeps out. */
    enum Mode {
        /** Keeps out exclusive locks. */
        SHARED,
        /** Keeps out all other locks. */
        EXCLUSIVE
    }

    /** Opens a lock file without creating or locking it. */
    @FunctionalInterface
    interface Opener {
        /** Opens the file, given its path on the default file system. */
        LockHandle open(Path realPath) throws IOException;
    }

    /** Takes the lock, or returns false at once if another is in the way. */
    boolean tryLock(Mode mode) throws IOException;

    /** Returns whether the path still names the open file. */
    boolean isCurrent() throws IOException;

    /** Releases the lock and closes the file. */
    @Override
    void close() throws IOException;
}
