package dev.lockstep.harness;

import java.io.IOException;
import java.nio.file.Path;

/** What a {@link Program} reaches the shared files through. */
public interface Context {
    /** Returns the shared directory. Each file operation on a path derived from it is a step. */
    Path root();

    /** Opens an existing file or directory for {@code flock(2)}. */
    SteppedLock flock(Path path) throws IOException;

    /**
     * Opens an existing file or directory with another implementation of locks, and makes steps of its calls. The
     * locks must behave as {@code flock(2)} does: they belong to the open file, and closing it releases them.
     */
    SteppedLock openLock(Path path, LockHandle.Opener opener) throws IOException;

    /** Takes a step that touches no file, at which a script can hold this actor. */
    void pause(String label);

    /** Adds text to the trace after this actor's last step. It is no step itself, and survives a later kill. */
    void note(String text);
}
