package dev.lockstep.harness.internal.explore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;

/** Files that are written one after another get equal times or different ones, by chance. */
final class StartingTimes {
    private StartingTimes() {}

    static void spread(Path root, String... names) throws IOException {
        long seconds = 100;
        for (String name : names) {
            Files.getFileAttributeView(root.resolve(name), BasicFileAttributeView.class)
                    .setTimes(
                            FileTime.from(seconds--, TimeUnit.SECONDS),
                            FileTime.from(seconds--, TimeUnit.SECONDS),
                            null);
        }
    }
}
