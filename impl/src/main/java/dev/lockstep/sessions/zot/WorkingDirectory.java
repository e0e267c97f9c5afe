package dev.lockstep.sessions.zot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Folders;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The answer to looking up a transcript's {@code cwd}. */
sealed interface WorkingDirectory {
    record Gone() implements WorkingDirectory {}

    record Present() implements WorkingDirectory {}

    record Unclear(String cause) implements WorkingDirectory {}

    static WorkingDirectory lookUp(FileSystem fileSystem, String cwd) {
        // zot writes this character for each byte of a name that is not UTF-8.
        if (cwd.indexOf('\uFFFD') >= 0) {
            return new Unclear("part of its name was lost when the transcript was written");
        }
        if (!spellsNamesAsZotDoes(fileSystem) && !US_ASCII.newEncoder().canEncode(cwd)) {
            return new Unclear("this locale cannot encode its name; set LC_ALL=C.UTF-8");
        }
        try {
            Path path = fileSystem.getPath(cwd);
            if (!path.isAbsolute()) {
                return new Unclear("not an absolute path");
            }
            return Folders.exists(path) ? new Present() : new Gone();
        } catch (InvalidPathException e) {
            return new Unclear("not a valid path here: " + e.getReason());
        } catch (IOException e) {
            return new Unclear(Causes.describe(e).replace(cwd + ": ", ""));
        }
    }

    /** A Latin-1 locale encodes an accent without complaint, to bytes that name another file. */
    private static boolean spellsNamesAsZotDoes(FileSystem fileSystem) {
        return fileSystem.getSeparator().equals("\\") || "UTF-8".equals(System.getProperty("sun.jnu.encoding"));
    }
}
