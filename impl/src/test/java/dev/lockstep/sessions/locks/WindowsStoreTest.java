package dev.lockstep.sessions.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.SessionRefusedException;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.io.TempDir;

/** The store under Windows' rules for files that are open. */
class WindowsStoreTest {
    private Windows windows;
    private StoreFiles files;

    @BeforeEach
    void writeAnOldSession(@TempDir Path directory, TestReporter reporter) throws IOException {
        windows = Windows.in(directory, reporter);
        files = new StoreFiles(directory);
        files.old("old");
    }

    @Test
    void pruneDeletesTheLeaseThatItHolds() throws IOException {
        files.session("recent", StoreFiles.RECENT, null, 1);

        PruneReport report = prune();

        assertThat(files.names())
                .as("what is left after a prune that must delete the lease it holds; failures: %s", report.failed())
                .containsExactly("recent");
        assertThat(report.removed()).extracting(PruneReport.Entry::sessionId).containsExactly("old");
        assertThat(report.failed()).isEmpty();
    }

    @Test
    void aContinuedSessionIsKeptUntilItIsReleased() throws IOException {
        try (SessionStore store = open()) {
            store.continueSession("old");
            assertThat(prune().kept())
                    .extracting(PruneReport.Entry::reason)
                    .containsExactly("open in another Zero process");
        }
        assertThat(prune().removed()).hasSize(1);
    }

    @Test
    void aForkCanBeWrittenRenamedAndReadBack() throws IOException {
        try (SessionStore store = open()) {
            String id = store.fork("old", NewSession.untitled()).id();
            store.append(id, "message", Map.of("content", "more"));
            store.rename(id, "Renamed");

            assertThat(store.get(id).title()).isEqualTo("Renamed");
            assertThat(store.continueSession(id).history())
                    .extracting(Event::type)
                    .containsExactly("message", "message", "session_fork", "message");
        }
    }

    @Test
    void aLeaseWhoseDeletionIsPendingGivesARefusal() throws IOException {
        try (SessionStore store = open();
                LockFile prune = windows.locks().open(path("old/lease.lock"), LockKind.LEASE)) {
            prune.lock();
            Files.delete(path("old/metadata.json"));
            Files.delete(path("old/lease.lock"));

            assertThatThrownBy(() -> store.continueSession("old")).isInstanceOf(SessionRefusedException.class);
            assertThatThrownBy(() -> store.fork("old", NewSession.untitled()))
                    .isInstanceOf(SessionRefusedException.class);
        }
        assertThat(files.names()).containsExactly("old");
        assertThat(files.root().resolve("old/lease.lock")).doesNotExist();
    }

    @Test
    void anAppendOutlastsAReaderThatHasTheMetadataOpen() throws Exception {
        try (SessionStore store = open()) {
            long reader = windows.openAsZero(path("old/metadata.json"));
            FutureTask<Event> append = new FutureTask<>(() -> store.append("old", "message", Map.of()));
            Thread writer = new Thread(append);
            writer.start();
            while (writer.isAlive() && writer.getState() != Thread.State.TIMED_WAITING) {
                Thread.yield();
            }
            windows.kernel().closeHandle(reader);

            assertThat(append.get().sequence()).isEqualTo(3);
            assertThat(store.get("old").eventCount()).isEqualTo(3);
        }
    }

    @Test
    void aRemovalThatAnOpenFileStopsIsReportedAndFinishedByTheNextPrune() throws Exception {
        long writer = windows.openAsZero(path("old/session.lock"));
        PruneReport stopped = prune();
        windows.kernel().closeHandle(writer);

        assertThat(stopped.removed()).isEmpty();
        assertThat(stopped.failed()).extracting(PruneReport.Entry::sessionId).containsExactly("old");
        assertThat(files.root().resolve("old/metadata.json")).doesNotExist();
        assertThat(prune().failed()).isEmpty();
        assertThat(files.names()).isEmpty();
    }

    private Path path(String name) {
        return windows.directory().resolve(name);
    }

    private SessionStore open() {
        return new SessionStore(windows.directory(), StoreFiles.CLOCK, windows.locks());
    }

    private PruneReport prune() throws IOException {
        try (SessionStore store = open()) {
            return store.prune(StoreFiles.MONTH, PruneMode.REMOVE);
        }
    }
}
