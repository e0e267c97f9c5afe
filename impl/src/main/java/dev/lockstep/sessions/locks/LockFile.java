package dev.lockstep.sessions.locks;

import java.io.IOException;

/** An open lock file. Two of them on one file exclude each other, in one process as in two. */
public interface LockFile extends AutoCloseable {
    /**
     * Takes the lock without waiting, and returns false if somebody else is in the way.
     *
     * @throws LockUnavailableException if the file system has no locks
     */
    boolean tryLock(LockMode mode) throws IOException;

    /** Waits for the exclusive lock. */
    void lock() throws IOException;

    /** Returns whether the path still names the open file. A lock on an unlinked file excludes nobody. */
    boolean isCurrent() throws IOException;

    /** Releases the lock and closes the file. A second call does nothing. */
    @Override
    void close();
}
