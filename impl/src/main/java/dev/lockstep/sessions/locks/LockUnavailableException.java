package dev.lockstep.sessions.locks;

import java.nio.file.FileSystemException;

/** Nobody can take this lock: the file system has no locks, or the path is not a file. */
public final class LockUnavailableException extends FileSystemException {
    /** Names the lock file and the cause. */
    public LockUnavailableException(String file, String reason) {
        super(file, null, reason);
    }
}
