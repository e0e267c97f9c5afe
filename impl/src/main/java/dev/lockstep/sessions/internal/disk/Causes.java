package dev.lockstep.sessions.internal.disk;

import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Words for errors. The commonest NIO exceptions carry a path and no reason. */
public final class Causes {
    private Causes() {}

    public static String describe(Exception error) {
        if (error instanceof FileSystemException failure && failure.getReason() == null) {
            return failure.getFile() + ": " + reason(failure);
        }
        return Objects.requireNonNullElse(error.getMessage(), error.toString());
    }

    private static String reason(FileSystemException error) {
        if (error instanceof AccessDeniedException) {
            return "permission denied";
        } else if (error instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (error instanceof FileAlreadyExistsException) {
            return "already exists";
        } else if (error instanceof DirectoryNotEmptyException) {
            return "directory not empty";
        } else if (error instanceof NotDirectoryException) {
            return "not a directory";
        }
        return error.getClass().getSimpleName();
    }
}
