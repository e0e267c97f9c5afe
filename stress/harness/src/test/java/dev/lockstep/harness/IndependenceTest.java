package dev.lockstep.harness;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static dev.lockstep.harness.LockHandle.Mode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many schedules two actors need. One means that the order of their steps does not matter. */
class IndependenceTest {
    private record Command(String text) implements Program<Object> {
        @Override
        public Object run(Context context) {
            String[] words = text.split(" ");
            Path path = context.root().resolve(words[1]);
            try {
                return switch (words[0]) {
                    case "create" -> Files.createFile(path);
                    case "mkdir" -> Files.createDirectory(path);
                    case "delete" -> Files.deleteIfExists(path);
                    case "rename" -> Files.move(path, context.root().resolve(words[2]), StandardCopyOption.ATOMIC_MOVE);
                    case "list" -> Files.list(path).count();
                    case "stat" -> Files.size(path);
                    case "share" -> context.flock(path).tryLock(SHARED);
                    case "lock" -> context.flock(path).tryLock(EXCLUSIVE);
                    case "fcntl" ->
                        FileChannel.open(path, StandardOpenOption.WRITE).tryLock() != null;
                    default -> throw new AssertionError(text);
                };
            } catch (IOException e) {
                return e;
            }
        }
    }

    @Test
    void aChangeThatFailsHasReadTheFile() {
        Program<Boolean> works =
                context -> Files.setLastModifiedTime(context.root().resolve("file"), FileTime.fromMillis(0)) != null;
        Program<Boolean> fails = context -> {
            try {
                return Files.setAttribute(context.root().resolve("file"), "noSuchAttribute", 0) != null;
            } catch (IllegalArgumentException e) {
                return false;
            }
        };

        ExplorationResult result = Exploration.named("failed change")
                .setup(root -> Files.createFile(root.resolve("file")))
                .actor("works", works)
                .actor("fails", fails)
                .run();

        assertThat(result.schedules())
                .as("the orders of a change that works and one that fails")
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "create dir/a, create dir/b, 1",
        "create dir/a, stat dir/file, 1",
        "mkdir dir, mkdir dir, 1",
        "delete dir/none, list dir, 1",
        "share dir/file, share dir/file, 1",
        "lock dir/file, fcntl dir/file, 1",
        "create dir/a, create dir/a, 2",
        "create dir/a, create link/a, 2",
        "create dir/a, list dir, 2",
        "create dir/a, stat dir, 2",
        "delete dir/file, list dir, 2",
        "delete dir/file, delete dir, 2",
        "rename dir/file dir/a, list dir, 2",
        "rename dir moved, stat dir/file, 2",
        "delete link, stat link/file, 2",
        "lock dir/file, share dir/file, 4",
        "fcntl dir/file, fcntl dir/file, 4"
    })
    void onlyOrdersThatMatterAreTried(String first, String second, long schedules) {
        ExplorationResult result = Exploration.named("independence")
                .setup(root -> {
                    Files.createFile(Files.createDirectory(root.resolve("dir")).resolve("file"));
                    Files.createSymbolicLink(root.resolve("link"), Path.of("dir"));
                })
                .actor("first", new Command(first))
                .actor("second", new Command(second))
                .run();

        assertThat(result.schedules()).isEqualTo(schedules);
        assertThat(result.exhausted()).isTrue();
    }
}
