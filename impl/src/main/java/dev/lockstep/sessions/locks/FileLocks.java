package dev.lockstep.sessions.locks;

import java.io.IOException;
import java.nio.file.Path;

/** Opens lock files. It creates and deletes nothing: callers do that through {@code java.nio.file}. */
public interface FileLocks {
    /** Returns this platform's locks. */
    static FileLocks system() {
        return System.getProperty("os.name").startsWith("Windows") ? WindowsLocks.ofThisSystem() : new Flock();
    }

    /**
     * Opens an existing file without locking it. A link in place of a lock file is not followed.
     *
     * @throws java.nio.file.NoSuchFileException if there is no such file
     * @throws LockUnavailableException if the path is not a file
     */
    LockFile open(Path path, LockKind kind) throws IOException;

    /** Returns how many lock files one caller may keep open at once; at least 1. */
    int capacity();
}
