package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.lockExclusive;
import static dev.lockstep.scenarios.support.Prune.PARENT_OF_KEPT;
import static dev.lockstep.scenarios.support.Prune.UPDATED;
import static dev.lockstep.scenarios.support.Stores.AFTER_THE_PLAN;
import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.RENAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class WriteWhilePruningTest {
    @Test
    @Scenario("Write while pruning: the write wins")
    void aWriteAfterThePlanKeepsTheSessionAndItsAncestors(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::threeDeep);
        var prune = stage.actor("prune", Prune.REAL);
        var append = stage.actor("append", APPEND.of("old"));

        // Prune has the lease, so only the write lock and the second look protect this write.
        prune.runUntil(lockExclusive("store/old/session.lock"));
        assertThat(append.finish()).isEqualTo(Use.DONE);

        assertThat(prune.finish().kept())
                .isEqualTo(Map.of("old", UPDATED, "parent", PARENT_OF_KEPT, "grandparent", PARENT_OF_KEPT));
    }

    @Test
    @Scenario("Write while pruning: prune wins")
    void aWriteThatWaitedForPruneFailsAndLeavesNothing(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::oldWithParent);
        var prune = stage.actor("prune", Prune.REAL);
        var append = stage.actor("append", APPEND.of("old"));

        prune.runThrough(lockExclusive("store/old/session.lock"));
        append.runUntilBlocked();
        prune.runUntil(delete("store/old/session.lock"));

        assertThat(append.finish()).isEqualTo("zero session old was removed while it was being opened");
        assertThat(prune.finish().removed()).containsExactly("old", "parent");
        assertThat(files.names()).isEmpty();
    }

    @Test
    void aRenameAfterThePlanKeepsTheSession(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::oldWithParent);
        var prune = stage.actor("prune", Prune.REAL);

        prune.runUntil(AFTER_THE_PLAN);
        stage.actor("rename", RENAME.of("old")).runToExit();

        assertThat(prune.finish().kept()).as("kept after a late rename").containsEntry("old", UPDATED);
    }
}
