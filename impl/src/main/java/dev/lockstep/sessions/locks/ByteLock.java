package dev.lockstep.sessions.locks;

import dev.lockstep.sessions.locks.Kernel32.Failure;
import dev.lockstep.sessions.locks.Kernel32.FileId;
import dev.lockstep.sessions.locks.Kernel32.FileInformation;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A Windows lock on one byte of a file. It belongs to the handle, as an flock belongs to the descriptor. */
final class ByteLock implements LockFile {
    private static final int NOT_A_FILE = Kernel32.FILE_ATTRIBUTE_DIRECTORY | Kernel32.FILE_ATTRIBUTE_REPARSE_POINT;

    private final WindowsPath file;
    private final long handle;
    private final FileId id;
    private final long offset;
    private @Nullable LockMode held;
    private boolean closed;

    private ByteLock(WindowsPath file, long handle, FileId id, long offset) {
        this.file = file;
        this.handle = handle;
        this.id = id;
        this.offset = offset;
    }

    static LockFile open(WindowsPath file, int share, long offset) throws IOException {
        Kernel32 kernel = file.kernel();
        try {
            long handle = kernel.openFile(file.path(), Kernel32.GENERIC_READ_WRITE, share, WindowsPath.NOFOLLOW_LINKS);
            try {
                FileInformation information = kernel.fileInformation(handle);
                if ((information.attributes() & NOT_A_FILE) != 0) {
                    throw file.unavailable("not a regular file");
                }
                return new ByteLock(file, handle, information.id(), offset);
            } catch (Failure | IOException e) {
                kernel.closeHandle(handle);
                throw e;
            }
        } catch (Failure e) {
            throw file.error(e);
        }
    }

    @Override
    public boolean tryLock(LockMode mode) throws IOException {
        return take(mode, Kernel32.LOCKFILE_FAIL_IMMEDIATELY);
    }

    @Override
    public void lock() throws IOException {
        if (!take(LockMode.EXCLUSIVE, 0)) {
            throw file.error(new Failure(Kernel32.ERROR_LOCK_VIOLATION));
        }
    }

    private boolean take(LockMode mode, int flags) throws IOException {
        if (closed) {
            throw new IllegalStateException(file.path() + " is closed");
        }
        if (held == mode) {
            return true;
        }
        // Windows would set a second lock against the first, where flock converts it.
        unlock();
        try {
            int exclusive = mode == LockMode.EXCLUSIVE ? Kernel32.LOCKFILE_EXCLUSIVE_LOCK : 0;
            file.kernel().lockByte(handle, offset, flags | exclusive);
            held = mode;
            return true;
        } catch (Failure e) {
            return switch (e.code) {
                case Kernel32.ERROR_LOCK_VIOLATION -> false;
                case Kernel32.ERROR_INVALID_FUNCTION, Kernel32.ERROR_NOT_SUPPORTED ->
                    throw file.unavailable("the file system has no locks");
                default -> throw file.error(e);
            };
        }
    }

    private void unlock() {
        if (held != null) {
            file.kernel().unlockByte(handle, offset);
            held = null;
        }
    }

    @Override
    public boolean isCurrent() throws IOException {
        return file.names(id, WindowsPath.NOFOLLOW_LINKS);
    }

    @Override
    public void close() {
        if (!closed) {
            // Windows promises no time by which closing alone frees the lock.
            unlock();
            file.kernel().closeHandle(handle);
            closed = true;
        }
    }
}
