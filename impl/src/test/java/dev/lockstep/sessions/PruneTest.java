package dev.lockstep.sessions;

import static dev.lockstep.sessions.fixtures.StoreFiles.MONTH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruneTest extends StoreTestBase {
    @Test
    void removesWhatIsOlderThanTheCutoffAndReportsItsSize() throws IOException {
        Path old = files.session("old", "2025-12-01T23:59:59Z", null, 2);
        Files.writeString(
                Files.createDirectories(old.resolve("checkpoints/blobs")).resolve("abc"), "blob");
        long bytes = Files.size(old.resolve("metadata.json")) + Files.size(old.resolve("events.jsonl")) + 4;
        files.session("at-the-cutoff", "2025-12-02T00:00:00Z", null, 2);

        PruneReport report = prune();

        assertThat(report.removed())
                .containsExactly(new PruneReport.Entry("old", "About old", "", "2025-12-01T23:59:59Z", bytes, ""));
        assertThat(report.kept()).isEmpty();
        assertThat(files.names()).containsExactly("at-the-cutoff");
    }

    @Test
    void keepsEveryAncestorOfARecentFork() throws IOException {
        files.old("grandparent");
        files.old("parent", "grandparent");
        files.session("fork", StoreFiles.RECENT, "parent", 2);

        PruneReport report = prune();

        assertThat(files.names()).as("ancestors of a recent fork").containsExactly("fork", "grandparent", "parent");
        assertThat(reasons(report.kept())).isEqualTo(Map.of("parent", PARENT, "grandparent", PARENT));
    }

    @Test
    void removesDescendantsFirstThenOldestThenById() throws IOException {
        files.session("parent", "2025-01-01T00:00:00Z", null, 0);
        files.session("child", "2025-06-01T00:00:00Z", "parent", 0);
        files.session("b", "2025-02-01T00:00:00Z", null, 0);
        files.session("a", "2025-02-01T01:00:00+01:00", null, 0);

        assertThat(ids(prune().removed())).as("order of removal").containsExactly("child", "parent", "a", "b");
    }

    @Test
    void refusesACutoffUnderADay() throws IOException {
        assertThat(catchThrowable(() -> store.prune(Duration.ofHours(23), PruneMode.REMOVE)))
                .as("refusal of a 23-hour cutoff")
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(store.prune(Duration.ofHours(24), PruneMode.REMOVE).cutoff()).isEqualTo("2025-12-31T00:00:00Z");
    }

    @Test
    void aDryRunChangesNoByteAndMakesNoLockFile() throws IOException {
        files.old("old");
        Path unlocked = files.old("unlocked");
        Files.delete(unlocked.resolve("lease.lock"));
        Files.delete(unlocked.resolve("session.lock"));
        var before = files.contents();

        PruneReport report = dryRun();

        assertThat(root.resolve("old")).as("old session after a dry run").exists();
        assertThat(root.resolve("old/metadata.json"))
                .as("metadata after a dry run")
                .exists();
        assertThat(files.contents()).as("files after a dry run").isEqualTo(before);
        assertThat(report.removed()).hasSize(2).isEqualTo(prune().removed());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "yesterday",
                "01/02/2025",
                "2025-01-10T10:00:00",
                "2025-02-30T00:00:00Z",
                "0001-01-01T00:00:00Z"
            })
    void keepsAnUndatedSessionAndItsParent(String updatedAt) throws IOException {
        files.old("parent");
        files.session("undated", updatedAt, "parent", 0);

        assertThat(reasons(prune().kept()))
                .as("kept as undated")
                .isEqualTo(Map.of("undated", "its last update time could not be read", "parent", PARENT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-12-02T00:59:59+01:00",
                "2025-12-01t23:59:59z",
                "2025-12-01 23:59:59.999999999999Z",
                "2025-12-01 18:29:59 -0530"
            })
    void readsADateInAnySpelling(String justBeforeTheCutoff) throws IOException {
        files.session("old", justBeforeTheCutoff, null, 0);
        files.session("recent", "2025-12-01T19:00:00-05:00", null, 0);

        assertThat(ids(prune().removed())).containsExactly("old");
    }

    @Test
    void keepsAnOpenSessionAndItsAncestors() throws IOException {
        files.old("parent");
        files.old("open", "parent");

        try (LockFile zero = files.holdLease("open", LockMode.SHARED)) {
            assertThat(reasons(prune().kept())).isEqualTo(Map.of("open", OPEN, "parent", PARENT));
        }
    }

    @Test
    void holdsNoMoreLeasesThanTheLocksAllow() throws IOException {
        List<String> ids = List.of("a", "b", "c", "d", "e");
        for (String id : ids) {
            files.old(id);
        }
        List<Long> held = new ArrayList<>();
        FaultyLocks.BeforeOpen count = (path, kind) -> {
            if (kind == LockKind.WRITE) {
                held.add(ids.stream().filter(this::isHeldByPrune).count());
            }
        };

        new SessionStore(root, StoreFiles.CLOCK, new FaultyLocks(count, 2)).prune(MONTH, PruneMode.DRY_RUN);

        assertThat(held).as("leases held at once").containsExactly(2L, 1L, 2L, 1L, 1L);
    }

    private boolean isHeldByPrune(String id) {
        return catchThrowable(() -> files.holdLease(id, LockMode.SHARED).close()) != null;
    }

    @Test
    void aCancelledPruneStopsBetweenSessionsAndTheNextOneFinishes() throws IOException {
        files.old("parent");
        files.old("child", "parent");
        PruneListener stopAfterOne = new PruneListener() {
            private boolean cancelled;

            @Override
            public void decided(int done, int total) {
                cancelled = true;
            }

            @Override
            public boolean isCancelled() {
                return cancelled;
            }
        };

        assertThat(ids(store.prune(MONTH, PruneMode.REMOVE, stopAfterOne).removed()))
                .containsExactly("child");
        assertThat(ids(prune().removed())).containsExactly("parent");
        assertThat(files.names()).isEmpty();
    }

    @Test
    void aMissingRootIsAnEmptyStoreAndIsNotCreated() throws IOException {
        Files.delete(root);

        assertThat(prune().warnings()).containsExactly("there is no store at " + root);
        assertThat(root).doesNotExist();
    }

    /** Zero's calling session only reads its parent's metadata, so the batch's leases do not stop it. */
    @Test
    void aChildThatTookNoLeaseKeepsAParentLaterInTheBatch() throws IOException {
        for (int i = 0; i < 8; i++) {
            files.old("old" + i);
        }
        PruneListener zero = new PruneListener() {
            @Override
            public void decided(int done, int total) {
                if (done == 1) {
                    assertThatCode(() -> files.session("called", StoreFiles.RECENT, "old4", 0))
                            .doesNotThrowAnyException();
                }
            }
        };

        store.prune(StoreFiles.MONTH, PruneMode.REMOVE, zero);

        assertThat(files.names()).as("a child with no lease and its parent").containsExactly("called", "old4");
    }
}
