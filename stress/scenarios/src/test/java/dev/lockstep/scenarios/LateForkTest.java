package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.lockExclusive;
import static dev.lockstep.harness.StepMatcher.rename;
import static dev.lockstep.scenarios.support.Prune.PARENT_OF_KEPT;
import static dev.lockstep.scenarios.support.Stores.AFTER_THE_PLAN;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class LateForkTest {
    @Test
    @Scenario("Fork after the plan")
    void keepsAParentForkedAfterThePlan(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::oldWithParent);
        var prune = stage.actor("prune", Prune.REAL);
        var fork = stage.actor("fork", FORK.of("old"));

        prune.runUntil(AFTER_THE_PLAN);
        assertThat(fork.finish()).isEqualTo(Use.DONE);

        assertThat(prune.finish().kept()).isEqualTo(Map.of("old", PARENT_OF_KEPT, "parent", PARENT_OF_KEPT));
        assertThat(files.open().lineage("kid")).extracting(Session::id).containsExactly("parent", "old", "kid");
    }

    @Test
    void keepsAParentWhoseForkHadNoMetadataAtThePlan(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::oldWithParent);
        var prune = stage.actor("prune", Prune.REAL);
        var fork = stage.actor("fork", FORK.of("old"));

        fork.runUntil(rename("store/kid/metadata.json"));
        prune.runUntil(lockExclusive("store/old/lease.lock"));
        fork.runToExit();

        assertThat(prune.finish().kept()).containsEntry("old", PARENT_OF_KEPT);
    }

    @Test
    void keepsAParentForkedWhileAnEarlierBatchIsRemoved(Stage stage) throws IOException {
        StoreFiles files = Guarantees.watch(stage, Stores::threeDeep);
        var prune = stage.actor("prune", Prune.REAL.inBatchesOf(1));
        var fork = stage.actor("fork", FORK.of("parent"));

        prune.runUntil(StepMatcher.step(Op.RENAME, "store/old"));
        fork.runToExit();

        assertThat(prune.finish().removed()).containsExactly("old");
        assertThat(files.names()).containsExactly("grandparent", "kid", "parent");
    }
}
