package dev.lockstep.sessions.internal.disk;

import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import dev.lockstep.sessions.locks.LockUnavailableException;
import java.io.IOException;
import java.nio.file.Path;

/** Lets processes take turns on a directory, through a lock that leaves no file in it. */
public final class Turn {
    private Turn() {}

    /** Work that is done during a turn. */
    public interface Work<T> {
        T run() throws IOException;
    }

    /** Waits for the turn, then does the work. Where the directory cannot be locked, it does the work at once. */
    public static <T> T take(FileLocks locks, Path directory, Runnable beforeWaiting, Work<T> work) throws IOException {
        try (LockFile lock = locks.open(directory, LockKind.DIRECTORY)) {
            waitFor(lock, beforeWaiting);
            return work.run();
        }
    }

    private static void waitFor(LockFile lock, Runnable beforeWaiting) throws IOException {
        try {
            if (!lock.tryLock(LockMode.EXCLUSIVE)) {
                beforeWaiting.run();
                lock.lock();
            }
        } catch (LockUnavailableException noTurnsHere) {
            // Turns keep reports tidy. No session's safety rests on them.
        }
    }
}
