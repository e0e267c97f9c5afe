package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.anyStep;
import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.exit;
import static dev.lockstep.harness.StepMatcher.step;
import static dev.lockstep.scenarios.support.Prune.OPEN;
import static dev.lockstep.scenarios.support.Prune.PARENT_OF_KEPT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.Step;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class HinderedPruneTest {
    @Test
    @Scenario("A killed prune is finished by the next")
    void theNextPruneFinishesWhatAKilledOneBegan(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::cluttered);

        stage.actor("prune", Prune.REAL)
                .runUntil(delete("store/old/lease.lock"))
                .kill();
        stage.actor("dry-run", Prune.DRY).runToExit();
        stage.actor("next-prune", Prune.REAL).runToExit();

        assertThat(files.names()).as("store after the next prune").isEmpty();
    }

    @Test
    void unreadableMetadataStopsPruneBeforeItRemovesAnything(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::oldWithParent);
        var prune = stage.actor("prune", Prune.REAL);

        // The file stays unreadable, so that the look for late children cannot stand in for the plan.
        while (!prune.hasEnded()) {
            Step step = prune.step();
            if (step.text().equals("stat store/old/metadata.json")) {
                prune.failNext(IoError.EACCES);
            }
        }

        assertThat(prune.finish().failed().get("old")).contains("old/metadata.json", "permission denied");
        assertThat(files.names()).containsExactly("old", "parent");
    }

    @Test
    void aReadOnlyFolderFailsItsSessionWholeAndTheOthersStillGo(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, store -> {
            Stores.cluttered(store);
            store.old("unrelated");
        });
        var prune = stage.actor("prune", Prune.REAL);

        // Permissions do not bind root, so the harness gives the answer that another user would get.
        prune.runThrough(step(Op.STAT, "store/old/session.lock"));
        prune.runUntil(anyStep("store/*old/checkpoints/blobs{,/abc}")).failNext(IoError.EACCES);
        Prune.Report report = prune.finish();

        assertThat(files.root().resolve("old/metadata.json"))
                .as("session with a read-only folder")
                .exists();
        assertThat(report.failed().get("old")).contains("blobs", "permission denied");
        assertThat(report.removed()).containsExactly("unrelated");
    }

    @Test
    @Scenario("Two prunes take turns")
    void twoPrunesTakeTurnsAndLeaveNothing(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::oldWithParent);
        var first = stage.actor("first", Prune.REAL);
        var second = stage.actor("second", Prune.REAL);

        first.runUntil(delete("store/old/lease.lock"));
        while (!second.hasEnded() && !second.isBlocked()) {
            second.step();
        }

        assertThat(second.isBlocked()).as("the second prune waits").isTrue();
        assertThat(first.finish().removed()).containsExactly("old", "parent");
        assertThat(second.finish().text()).isEqualTo("removed [], kept [], failed []");
        assertThat(files.names()).isEmpty();
    }

    @Test
    void aWriteLockThatIsNeverReleasedDoesNotHangPrune(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::oldWithParent);
        stage.actor("stuck", context -> {
                    context.flock(context.root().resolve("store/old/session.lock"))
                            .lock(LockHandle.Mode.EXCLUSIVE);
                    return null;
                })
                .runUntil(exit());

        assertThat(stage.actor("prune", Prune.REAL).finish().kept())
                .isEqualTo(Map.of("old", OPEN, "parent", PARENT_OF_KEPT));
    }

    @Test
    void listsTheRootTwiceHoweverManySessionsGo(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::threeDeep);

        assertThat(stage.actor("prune", Prune.REAL).finish().removed()).hasSize(3);

        assertThat(stage.trace().steps())
                .filteredOn(step -> step.text().equals("list store"))
                .as("listings of the root")
                .hasSize(2);
    }

    @Test
    void aFileThatAppearsInAGraveDoesNotKeepPruneThere(Stage stage) throws IOException {
        Guarantees.watch(stage, files -> files.old("old"));
        var prune = stage.actor("prune", Prune.REAL).runUntil(delete("store/.lockstep-pruned-old"));
        stage.actor("stranger", context -> {
                    Files.createFile(context.root().resolve("store/.lockstep-pruned-old/late"));
                })
                .runToExit();

        for (int steps = 0; steps < 500 && !prune.hasEnded(); steps++) {
            prune.step();
        }

        assertThat(prune.hasEnded()).as("prune has given up on the folder").isTrue();
        assertThat(prune.finish().failed()).containsOnlyKeys("old");
    }

    @Test
    void aDryRunForeseesThatItCouldNotMakeALockFile(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::withoutLockFiles);
        var prune = stage.actor("dry-run", Prune.DRY);

        prune.runUntil(anyStep("store/old/lease.lock").nth(2))
                .runUntil(step(Op.ACCESS, "store/old"))
                .failNext(IoError.EACCES);

        assertThat(prune.finish().kept()).as("kept in a read-only folder").containsKey("old");
    }
}
