package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.OpenedLock;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One try at an exclusive lock. Prune never waits, so a stuck process cannot hang it. */
public final class Claim implements AutoCloseable {
    private final @Nullable OpenedLock lock;
    private final boolean busy;

    private Claim(@Nullable OpenedLock lock, boolean busy) {
        this.lock = lock;
        this.busy = busy;
    }

    /** Creates nothing. Where there is no file nobody holds the lock, and neither does this claim. */
    public static Claim ifPresent(FileLocks locks, Path path, LockKind kind) throws IOException {
        return tryLock(OpenedLock.ifPresent(locks, path, kind));
    }

    /** Creates the file if need be. The claim holds nothing if its directory is gone. */
    public static Claim creating(FileLocks locks, Path path, LockKind kind) throws IOException {
        return tryLock(OpenedLock.creating(locks, path, kind));
    }

    /** Creates nothing, and fails where {@link #creating} would for want of permission. */
    static Claim asIfCreating(FileLocks locks, Path path, LockKind kind) throws IOException {
        OpenedLock lock = OpenedLock.ifPresent(locks, path, kind);
        Path directory = Objects.requireNonNull(path.getParent());
        if (lock == null && !Files.isWritable(directory) && Files.exists(directory)) {
            throw new AccessDeniedException(path.toString());
        }
        return tryLock(lock);
    }

    private static Claim tryLock(@Nullable OpenedLock lock) throws IOException {
        if (lock == null) {
            return new Claim(null, false);
        }
        boolean locked = false;
        try {
            locked = lock.file().tryLock(LockMode.EXCLUSIVE);
            return locked ? new Claim(lock, false) : new Claim(null, true);
        } finally {
            if (!locked) {
                lock.close();
            }
        }
    }

    /** Returns whether somebody else holds the lock. */
    public boolean isBusy() {
        return busy;
    }

    public boolean isHeld() {
        return lock != null;
    }

    /** Returns whether the lock is held, and on the file that its path names now. */
    public boolean isCurrent() throws IOException {
        return lock != null && lock.file().isCurrent();
    }

    /** Returns whether the lock is held, on a file that this claim made. */
    public boolean madeItsFile() {
        return lock != null && lock.created();
    }

    /** Releases the lock, and removes its file if this claim made it. */
    void withdraw() throws IOException {
        if (lock != null) {
            lock.withdraw();
        }
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
        }
    }
}
