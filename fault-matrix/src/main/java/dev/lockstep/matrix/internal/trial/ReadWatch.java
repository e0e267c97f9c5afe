package dev.lockstep.matrix.internal.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;

/** Tells from access times that a passing test never read the patched files, in whichever process it ran. */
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
        if (outcome.kind() != Outcome.Kind.PASSED || files.isEmpty()) {
            return outcome;
        }
        for (Path file : files) {
            if (!isUnread(file)) {
                return outcome;
            }
        }
        // Some file systems keep no access times. They show it by missing this read too.
        Files.readAllBytes(files.get(0));
        return isUnread(files.get(0)) ? outcome : outcome.withPatchUnread();
    }

    private static boolean isUnread(Path file) throws IOException {
        return Files.exists(file) && Files.getAttribute(file, "lastAccessTime").equals(LONG_AGO);
    }
}
