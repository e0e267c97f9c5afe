package dev.lockstep.harness.internal.stepper;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Operation;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Translates between error codes and the exceptions that {@code java.nio} throws for them. */
final class Errors {
    private Errors() {}

    static IOException exceptionFor(IoError error, Operation operation) {
        String target = operation.target().isEmpty() ? null : operation.target();
        if (error == IoError.EACCES) {
            return new AccessDeniedException(operation.path(), target, null);
        }
        return operation.handle() == Operation.NO_HANDLE
                ? new FileSystemException(operation.path(), target, reason(error))
                : new IOException(reason(error));
    }

    private static String reason(IoError error) {
        return switch (error) {
            case EIO -> "Input/output error";
            case ENOSPC -> "No space left on device";
            case EACCES -> "Permission denied";
            case EMFILE -> "Too many open files";
            case ENOLCK -> "No locks available";
        };
    }

    /** Names a failure without its paths, which may differ in each run. */
    static String codeOf(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return "ENOENT";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "EEXIST";
        } else if (failure instanceof DirectoryNotEmptyException) {
            return "ENOTEMPTY";
        } else if (failure instanceof NotDirectoryException) {
            return "ENOTDIR";
        } else if (failure instanceof AccessDeniedException) {
            return "EACCES";
        } else if (failure instanceof FileSystemException e && e.getReason() != null) {
            return e.getReason();
        }
        return reason(IoError.ENOSPC).equals(failure.getMessage())
                ? "ENOSPC"
                : failure.getClass().getSimpleName();
    }
}
