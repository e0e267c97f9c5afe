package dev.lockstep.harness;

import java.io.IOException;

/** An open lock file, each of whose calls is a step. */
public interface SteppedLock extends LockHandle {
    /** Takes the lock. While another is in the way the actor counts as blocked. */
    void lock(Mode mode) throws IOException;

    /** Releases the lock and closes the file. A second call does nothing. */
    @Override
    void close();
}
