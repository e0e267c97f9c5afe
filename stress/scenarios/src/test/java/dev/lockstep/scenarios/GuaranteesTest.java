package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Program;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Stores;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that each check can fail, with an actor that breaks one guarantee on purpose. */
@Tag("stress")
class GuaranteesTest {
    private record Rogue(String note, String deleted) implements Program<Void> {
        @Override
        public Void run(Context context) throws IOException {
            if (note != null) {
                context.note(note);
            }
            context.pause("noted");
            if (deleted != null) {
                Files.delete(context.root().resolve(deleted));
            }
            return null;
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "G1 | holds old | store/old/metadata.json",
                "G2 | appended to old something |",
                "G2 | refused old 1 |",
                "G2 | refused nothing | store/old/link",
                "G4 | read as absent: old |",
                "G3 | | store/parent/metadata.json",
                "G4 | continued old [old 1] |",
                "G5 | | store/old/events.jsonl",
                "G5 | | store/old/checkpoints/blobs/abc",
                "G6 | dry run | store/old/lease.lock",
                "G7 | reported as removed: old |",
                "G7 | reported as kept: old | store/old/metadata.json",
                "G8 | | outside/precious",
                "G8 | | store/old/link/precious"
            })
    void aBrokenGuaranteeIsNamed(String guarantee, String note, String deleted) {
        ExplorationResult result = Guarantees.explore("rogue", Stores::cluttered)
                .actor("rogue", new Rogue(note, deleted))
                .withoutReport()
                .run();

        assertThat(result.finding())
                .get()
                .extracting(Finding::message)
                .asString()
                .contains(guarantee + ": ");
    }
}
