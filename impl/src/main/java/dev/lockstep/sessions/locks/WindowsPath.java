package dev.lockstep.sessions.locks;

import dev.lockstep.sessions.locks.Kernel32.Failure;
import dev.lockstep.sessions.locks.Kernel32.FileId;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A path as kernel32 sees it: which file it names, and its errors as those of {@code java.nio.file}. */
record WindowsPath(Kernel32 kernel, Path path) {
    /** Without this flag a directory cannot be opened at all. */
    static final int FOLLOW_LINKS = Kernel32.FILE_FLAG_BACKUP_SEMANTICS;

    static final int NOFOLLOW_LINKS = FOLLOW_LINKS | Kernel32.FILE_FLAG_OPEN_REPARSE_POINT;

    /** Asks for no access, and so gets in the way of nobody's share mode. */
    FileId identify(int flags) throws IOException {
        int shareAll = Kernel32.FILE_SHARE_READ | Kernel32.FILE_SHARE_WRITE | Kernel32.FILE_SHARE_DELETE;
        try {
            long handle = kernel.openFile(path, Kernel32.NO_ACCESS, shareAll, flags);
            try {
                return kernel.fileInformation(handle).id();
            } finally {
                kernel.closeHandle(handle);
            }
        } catch (Failure e) {
            throw error(e);
        }
    }

    boolean names(FileId id, int flags) throws IOException {
        try {
            return identify(flags).equals(id);
        } catch (NoSuchFileException | AccessDeniedException deleted) {
            // A deleted file keeps its name until its last handle closes, and denies every opener meanwhile.
            return false;
        }
    }

    IOException error(Failure failure) {
        String name = path.toString();
        return switch (failure.code) {
            case Kernel32.ERROR_FILE_NOT_FOUND, Kernel32.ERROR_PATH_NOT_FOUND -> new NoSuchFileException(name);
            case Kernel32.ERROR_ACCESS_DENIED -> new AccessDeniedException(name);
            case Kernel32.ERROR_SHARING_VIOLATION -> new FileSystemException(name, null, "in use by another process");
            default -> new FileSystemException(name, null, failure.getMessage());
        };
    }

    IOException unavailable(String reason) {
        return new LockUnavailableException(path.toString(), reason);
    }
}
