package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Prune.OPEN;
import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE;
import static dev.lockstep.scenarios.support.Use.Kind.READ_REHYDRATED;
import static dev.lockstep.scenarios.support.Use.Kind.RESUME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Role;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
@ExtendWith(Lockstep.class)
class LeaseLifetimeTest {
    @BeforeEach
    void writeTheStore(Stage stage) throws IOException {
        Guarantees.watch(stage, Stores::oldWithParent);
    }

    private static Map<String, String> keptWhileAlive(Stage stage, Use use) {
        stage.actor("holder", use).runUntil(Use.IDLE);
        return stage.actor("prune", Prune.REAL).finish().kept();
    }

    @Test
    void aSessionThatALiveProcessWroteIsKeptAsOpen(Stage stage) {
        assertThat(keptWhileAlive(stage, APPEND.of("old").aYearAgo()))
                .as("kept while its writer lives")
                .containsEntry("old", OPEN);
    }

    @Test
    void aSessionThatALiveProcessResumedIsKeptAsOpen(Stage stage) {
        assertThat(keptWhileAlive(stage, READ_REHYDRATED.of("old"))).containsEntry("old", OPEN);
    }

    @Test
    void aSessionThatALiveProcessCreatedIsKeptAsOpen(Stage stage) {
        assertThat(keptWhileAlive(stage, CREATE.of("new").aYearAgo())).containsEntry("new", OPEN);
    }

    @Test
    void aSessionOpenAtPlanningTimeIsKeptThoughItsHolderThenExits(Stage stage) {
        var holder = stage.actor("holder", RESUME.of("parent")).runUntil(Use.IDLE);
        var prune = stage.actor("prune", Prune.REAL.inBatchesOf(1));

        // In batches of one, removal has not come to "parent" yet.
        prune.runUntil(StepMatcher.step(Op.RENAME, "store/old"));
        holder.runToExit();

        assertThat(prune.finish().kept())
                .as("kept because it was open at planning time")
                .containsEntry("parent", OPEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exit", "SIGKILL"})
    @Scenario("A lease ends with its process")
    void aLeaseEndsWithItsProcess(String end, Stage stage) {
        var holder = stage.actor("holder", Role.inFreshJvm(RESUME.of("old"))).runUntil(Use.IDLE);
        assertThat(stage.actor("prune", Prune.REAL).finish().kept()).containsEntry("old", OPEN);

        if (end.equals("exit")) {
            holder.runToExit();
        } else {
            holder.kill();
        }

        assertThat(stage.actor("next-prune", Prune.REAL).finish().removed()).containsExactly("old", "parent");
    }
}
