package dev.lockstep.matrix.internal.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;

/** Tells from access times which files a test never read, in whichever process it ran. */
public final class ReadWatch {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000);

    private final List<Path> files;

    public ReadWatch(List<Path> files) throws IOException {
        this.files = files;
        for (Path file : files) {
            Files.setAttribute(file, "lastAccessTime", LONG_AGO);
        }
    }

    public Outcome annotate(Outcome outcome) throws IOException {
        return outcome.kind() == Outcome.Kind.PASSED
                        && !files.isEmpty()
                        && mayHaveBeenRead().isEmpty()
                ? outcome.withPatchUnread()
                : outcome;
    }

    /** Call it once. */
    public List<Path> mayHaveBeenRead() throws IOException {
        List<Path> read = new ArrayList<>();
        Path unread = null;
        for (Path file : files) {
            if (isUnread(file)) {
                unread = file;
            } else {
                read.add(file);
            }
        }
        if (unread == null) {
            return read;
        }
        // Some file systems keep no access times. They show it by missing this read too.
        Files.readAllBytes(unread);
        return isUnread(unread) ? files : read;
    }

    private static boolean isUnread(Path file) throws IOException {
        return Files.exists(file) && Files.getAttribute(file, "lastAccessTime").equals(LONG_AGO);
    }
}
