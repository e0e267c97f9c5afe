package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.step;
import static dev.lockstep.scenarios.support.Prune.OPEN;
import static dev.lockstep.scenarios.support.Prune.PARENT_OF_KEPT;
import static dev.lockstep.scenarios.support.Prune.UPDATED;
import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static dev.lockstep.scenarios.support.Use.Kind.RESUME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Stage;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stress")
class DryRunTest {
    private static String reportAfter(String change, Prune pruning) throws IOException {
        try (Stage stage = Stage.open(pruning.mode() + " after a late " + change)) {
            Guarantees.watch(stage, Stores::oldWithParent);
            var prune = stage.actor("prune", pruning);
            // The plan's last step, since a dry run that checks nothing has no first step of removal.
            prune.runThrough(step(Op.CLOSE, "store/parent/lease.lock"));
            switch (change) {
                case "fork" -> stage.actor(change, FORK.of("old")).runToExit();
                case "write" -> stage.actor(change, APPEND.of("old")).runToExit();
                default -> stage.actor(change, RESUME.of("old")).runUntil(Use.IDLE);
            }
            return prune.finish().text();
        }
    }

    @Test
    void agreesWithARealRunAfterEachLateChange() throws IOException {
        Map<String, String> differences = new TreeMap<>();
        for (var late :
                Map.of("fork", PARENT_OF_KEPT, "write", UPDATED, "open", OPEN).entrySet()) {
            String real = reportAfter(late.getKey(), Prune.REAL);
            String dry = reportAfter(late.getKey(), Prune.DRY);

            assertThat(real).startsWith("removed []").contains("reason=" + late.getValue());
            if (!dry.equals(real)) {
                differences.put(late.getKey(), "dry: " + dry + "\nreal: " + real);
            }
        }

        assertThat(differences)
                .withFailMessage("the dry run differs after: %s%n%s", differences.keySet(), differences.values())
                .isEmpty();
    }
}
