package dev.lockstep.sessions.internal.disk;

import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** The file could be read, and is not what it should be. */
public final class MalformedFileException extends FileSystemException {
    public MalformedFileException(Path file, String reason) {
        super(file.toString(), null, reason);
    }
}
