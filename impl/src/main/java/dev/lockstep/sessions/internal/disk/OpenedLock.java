package dev.lockstep.sessions.internal.disk;

import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An open lock file, and whether this caller made it. */
public record OpenedLock(Path path, LockFile file, boolean created) implements AutoCloseable {

    /** Returns null if there is no such file. */
    public static @Nullable OpenedLock ifPresent(FileLocks locks, Path path, LockKind kind) throws IOException {
        return open(locks, path, kind, false);
    }

    /** Creates the file if need be, never its directory. Returns null if either is removed meanwhile. */
    public static @Nullable OpenedLock creating(FileLocks locks, Path path, LockKind kind) throws IOException {
        OpenedLock present = ifPresent(locks, path, kind);
        if (present != null) {
            return present;
        }
        try {
            PrivateFiles.createEmpty(path);
        } catch (FileAlreadyExistsException anotherWasFirst) {
            return ifPresent(locks, path, kind);
        } catch (NoSuchFileException noDirectory) {
            return null;
        }
        return open(locks, path, kind, true);
    }

    private static @Nullable OpenedLock open(FileLocks locks, Path path, LockKind kind, boolean created)
            throws IOException {
        try {
            return new OpenedLock(path, locks.open(path, kind), created);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    /** Closes the file, and removes it if this caller made it. Only for a session that turned out to be gone. */
    public void withdraw() throws IOException {
        file.close();
        if (created) {
            Files.deleteIfExists(path);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
