package dev.lockstep.samples;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static dev.lockstep.harness.LockHandle.Mode.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Procedure;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.SteppedLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;

/**
 * A sweep that takes every temporary file for the leftover of a crash, and so deletes the one that an atomic write is
 * about to rename. The fix is a lock on the directory, shared among writers, which ends with a writer that crashes.
 */
class Sample3SweptTemporaryFileTest {
    private static Program<Path> writer(boolean locks) {
        return context -> {
            try (SteppedLock lock = locks ? context.flock(context.root()) : null) {
                if (locks) {
                    lock.lock(SHARED);
                }
                Path temporary =
                        Files.writeString(context.root().resolve("config.tmp"), "new", StandardOpenOption.CREATE_NEW);
                return Files.move(temporary, context.root().resolve("config"), StandardCopyOption.ATOMIC_MOVE);
            }
        };
    }

    private static Procedure sweep(boolean locks) {
        return context -> {
            try (SteppedLock lock = locks ? context.flock(context.root()) : null) {
                if (!locks || lock.tryLock(EXCLUSIVE)) {
                    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(context.root(), "*.tmp")) {
                        for (Path leftover : leftovers) {
                            Files.deleteIfExists(leftover);
                        }
                    }
                }
            }
        };
    }

    private static Exploration exploration(boolean locks) {
        return Exploration.named("swept temporary file")
                .setup(root -> Files.writeString(root.resolve("config"), "old"))
                .actor("writer", writer(locks))
                .actor("sweep", sweep(locks))
                .atEnd("the write lands", state -> {
                    String config = Files.readString(state.root().resolve("config"));
                    if (!config.equals("new") && !(config.equals("old") && state.faulted("writer"))) {
                        throw new AssertionError("config holds \"" + config + "\"");
                    }
                });
    }

    @Test
    void theWriteIsLost() {
        Golden.assertMatches("swept-temporary-file.txt", exploration(false).run());
    }

    @Test
    void aLockFixesItAndTheSweepStillClearsUpAfterACrash() {
        exploration(true)
                .killAtEachStep("writer")
                .errorAtEachStep("writer")
                .recovery(
                        "next-sweep",
                        sweep(true),
                        state -> assertThat(state.root().resolve("config.tmp")).doesNotExist())
                .verify();
    }
}
