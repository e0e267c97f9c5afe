package dev.lockstep.samples;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.SteppedLock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** What the two samples on lock files share. */
final class LockFiles {
    private LockFiles() {}

    /** Returns null if another worker removed the file between the two steps. */
    static SteppedLock createAndOpen(Context context, Path file) throws IOException {
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .close();
        try {
            return context.flock(file);
        } catch (NoSuchFileException removed) {
            return null;
        }
    }

    /** Fails if another worker is in here too. */
    static void workAlone(Context context) throws IOException {
        Path marker = context.root().resolve("inside");
        try {
            Files.createDirectory(marker);
        } catch (FileAlreadyExistsException e) {
            throw new AssertionError("two workers hold the lock");
        }
        Files.delete(marker);
    }
}
