package dev.lockstep.sessions.jp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of jp's lock files prune heeds, and which it may take away. */
class LockFilesTest extends InAWorkspace {
    @Test
    void aDryRunSeesATurnThatLockedInAnotherPlace() throws IOException {
        JpFiles.expired(user, "1-notes");
        JpFiles.write(JpFiles.lockFile(user, 1), "");

        try (LockFile turn = JpFiles.hold(local, 1)) {
            assertThat(files.prune(FileLocks.system(), PruneMode.DRY_RUN).removed())
                    .as("foreseen beside a turn")
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".aside-1", ".pruning-1"})
    void theLockFileOfAConversationThatIsStillThereStays(String leftover) throws IOException {
        Files.delete(user);
        JpFiles.conversation(local, leftover, JpFiles.FUTURE);
        if (leftover.equals(".pruning-1")) {
            JpFiles.conversation(local, "1-anew", JpFiles.FUTURE);
        }

        files.prune();

        assertThat(JpFiles.lockFile(local, 1))
                .as("the lock file of a live conversation")
                .exists();
    }

    @Test
    void aLockFolderThatPruneDidNotMakeStays() throws IOException {
        Path folder = Files.createDirectory(local.resolve("locks"));

        files.prune();

        assertThat(folder).as("jp's own lock folder").exists();
    }

    @Test
    void aConversationThatWentBeforeItWasLockedIsNotReported() throws IOException {
        Path folder = JpFiles.expired(user, "1-notes");

        PruneReport report = pruneInterruptedBy((path, kind) -> Files.move(folder, home.resolve("moved")));

        assertThat(List.of(report.removed(), report.kept(), report.failed()))
                .as("entries for what is gone")
                .allMatch(List::isEmpty);
    }
}
