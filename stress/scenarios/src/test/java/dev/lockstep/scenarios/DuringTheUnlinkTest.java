package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.lockShared;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE_UNDER;
import static dev.lockstep.scenarios.support.Use.Kind.RESUME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Actor;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The metadata and the old lease file are gone, and the directory is still there. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class DuringTheUnlinkTest {
    private static final String REMOVED = "zero session old was removed while it was being opened";

    private StoreFiles files;
    private Actor<Prune.Report> prune;

    @BeforeEach
    void stopPruneInTheMiddle(Stage stage) throws IOException {
        files = Guarantees.watch(stage, Stores::oldWithParent);
        prune = stage.actor("prune", Prune.REAL);
        prune.runThrough(delete("store/old/lease.lock"));
    }

    private void assertPruneRemovesEverything() throws IOException {
        Prune.Report report = prune.finish();
        assertThat(report.failed()).isEmpty();
        assertThat(report.removed()).containsExactly("old", "parent");
        assertThat(files.names()).isEmpty();
    }

    @Test
    @Scenario("Resume during the unlink")
    void aContinuationIsRefused(Stage stage) throws IOException {
        assertThat(stage.actor("resume", RESUME.of("old")).finish()).isEqualTo(REMOVED);

        assertThat(files.root().resolve("old/lease.lock"))
                .as("lease file left by the refused caller")
                .doesNotExist();
        assertPruneRemovesEverything();
    }

    @Test
    void soIsOneThatReadsOnlyAfterTheLogHasGone(Stage stage) throws IOException {
        var resume = stage.actor("resume", RESUME.of("old"));
        resume.runUntil(StepMatcher.anyStep("store/old/{metadata.json,events.jsonl}"));

        assertPruneRemovesEverything();
        assertThat(resume.finish()).isEqualTo(REMOVED);
    }

    @Test
    void aCreateUnderIsRefused(Stage stage) throws IOException {
        assertThat(stage.actor("create", CREATE_UNDER.of("old")).finish()).isEqualTo(REMOVED);

        assertPruneRemovesEverything();
    }

    @Test
    @Scenario("An opener stalls in the directory that prune is removing")
    void pruneRemovesTheDirectoryPastAStalledOpener(Stage stage) throws IOException {
        var resume = stage.actor("resume", RESUME.of("old"));
        resume.runThrough(lockShared("store/old/lease.lock"));

        assertPruneRemovesEverything();
        assertThat(resume.finish()).isEqualTo(REMOVED);
    }

    @Test
    void pruneLetsGoOfTheLeaseBeforeTheDirectoryGoes(Stage stage) {
        int leaseUnlinked = stage.trace().steps().size();

        prune.runUntil(StepMatcher.step(Op.RENAME, "store/old"));

        assertThat(stage.trace().steps().stream().skip(leaseUnlinked).map(Step::text))
                .as("the lease is released before the directory goes")
                .contains("close store/old/lease.lock");
    }
}
