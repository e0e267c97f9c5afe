package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.GuardResult;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.Program;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Each lock, sync and {@code O_EXCL} of the store is turned off, and some exploration must miss it. */
@Tag("stress")
@EnabledIf(value = "dev.lockstep.harness.Exploration#isDeep", disabledReason = "needs -Dlockstep.depth=deep")
class WeakenedStoreTest {
    /** The guards that these explorations do not need, and why they stay. */
    private static final Map<String, String> ACCEPTED = Map.of(
            "O_EXCL on SESSION/checkpoints/blobs/abc", "It refuses a link that someone plants, as LinksTest shows",
            "O_EXCL on SESSION/events.jsonl.lockstep-tmp",
                    "It refuses a link that someone plants, as PlantedLinkTest shows",
            "O_EXCL on SESSION/metadata.json.lockstep-tmp",
                    "It refuses a link that someone plants, as PlantedLinkTest shows",
            "O_EXCL on SESSION/lease.lock", "It tells who made the file, as LateChangesTest shows",
            "O_EXCL on SESSION/session.lock", "It tells who made the file, as LateChangesTest shows");

    private static Exploration cutting(String name, Guarantees.Contents contents, Program<?> program) {
        return Guarantees.explore(name, contents).powerLoss(PowerLoss.POSIX).actor(name, program);
    }

    @Test
    void everyGuardIsCaughtOrAccepted() {
        List<Exploration> explorations = List.of(
                Races.pair("fork"),
                Races.pair("append"),
                Races.pair("second-prune"),
                cutting("fork", Stores::cluttered, Use.Kind.FORK.of("old")),
                cutting("append", Stores::cluttered, Use.Kind.APPEND.of("old")),
                cutting("prune", Stores::cluttered, Prune.REAL),
                cutting("create", files -> {}, Use.Kind.CREATE.of("kid")));
        Map<String, Boolean> caught = new TreeMap<>();

        for (Exploration exploration : explorations) {
            ExplorationResult result = exploration.withoutReport().weaken().run();
            assertThat(result.guards()).as("%s", result).isNotEmpty();
            // A guard is the same code in whichever session it is used.
            result.guards()
                    .forEach(guard -> caught.merge(
                            guard.guard().replaceFirst(", by .*", "").replaceFirst("store/(old|parent|kid)", "SESSION"),
                            guard.verdict() == GuardResult.Verdict.CAUGHT,
                            Boolean::logicalOr));
        }

        assertThat(caught.keySet())
                .filteredOn(guard -> !caught.get(guard))
                .as("guards that nothing caught, of %s", caught)
                .containsExactlyInAnyOrderElementsOf(ACCEPTED.keySet());
    }
}
