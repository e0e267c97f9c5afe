package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.anyStep;
import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.rename;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Stage;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.JpPrune;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each lock is still held at the step that it is there for. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class LocksHeldTest {
    private static void assertHeld(Path file, LockKind kind, String when) throws IOException {
        try (LockFile lock = FileLocks.system().open(file, kind)) {
            assertThat(lock.tryLock(LockMode.SHARED))
                    .as("%s is free %s", file.getFileName(), when)
                    .isFalse();
        }
    }

    @Test
    void pruneUnlistsASessionUnderItsTurnAndBothLocks(Stage stage) throws IOException {
        Path store = Guarantees.watch(stage, files -> files.old("old")).root();

        var prune = stage.actor("prune", Prune.REAL).runUntil(rename("store/old/metadata.json"));
        assertHeld(store, LockKind.DIRECTORY, "while a session is unlisted");
        assertHeld(store.resolve("old/lease.lock"), LockKind.LEASE, "while a session is unlisted");
        assertHeld(store.resolve("old/session.lock"), LockKind.WRITE, "while a session is unlisted");
        prune.runToExit();
    }

    @Test
    void anAbandonedLeaseIsDeletedUnderItsLock(Stage stage) throws IOException {
        Path lease = Guarantees.watch(stage, files -> files.old("old")).root().resolve("slow/lease.lock");
        JpFiles.write(lease, "");

        var prune = stage.actor("prune", Prune.MUCH_LATER).runUntil(delete("store/slow/lease.lock"));
        assertHeld(lease, LockKind.LEASE, "while it is deleted");
        prune.runToExit();
    }

    @Test
    void aWriterReadsAndReplacesTheMetadataUnderTheWriteLock(Stage stage) throws IOException {
        Path lock = Guarantees.watch(stage, files -> files.old("old")).root().resolve("old/session.lock");

        var append = stage.actor("append", Use.Kind.APPEND.of("old")).runUntil(anyStep("store/old/session.lock"));
        append.runUntil(anyStep("store/old/metadata.json"));
        assertHeld(lock, LockKind.WRITE, "while the metadata is read");
        append.runUntil(rename("store/old/metadata.json"));
        assertHeld(lock, LockKind.WRITE, "while the metadata is replaced");
        append.runToExit();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1-notes", ".pruning-1"})
    void aConversationAndItsLockFileGoUnderItsLock(String name, Stage stage) throws IOException {
        JpFiles files = JpFiles.create(stage.root());
        JpFiles.expired(files.local(), name);

        var prune = stage.actor("prune", new JpPrune()).runUntil(delete("**/jp-c1.lock"));
        assertHeld(JpFiles.lockFile(files.local(), 1), LockKind.CONVERSATION, "while it is deleted");
        prune.runToExit();
    }
}
