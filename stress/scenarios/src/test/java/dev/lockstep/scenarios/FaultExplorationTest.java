package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Use.Kind.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Program;
import dev.lockstep.scenarios.support.Guarantees;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
import dev.lockstep.scenarios.support.Stores;
import dev.lockstep.scenarios.support.Use;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A kill or an I/O error at every step, each followed by a recovery run. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class FaultExplorationTest {
    private static Exploration withFaults(Exploration exploration, String actor) {
        exploration.killAtEachStep(actor).errorAtEachStep(actor);
        return exploration.atEnd("a fault surfaces as an IOException", state -> {
            if (state.outcome(actor) instanceof Outcome.Threw threw) {
                assertThat(state.faulted(actor))
                        .as("%s threw %s with no fault", actor, threw.exception())
                        .isTrue();
                assertThat(threw.exception()).isInstanceOf(IOException.class);
            }
        });
    }

    private static Exploration alone(String actor, Program<?> program, Guarantees.Contents contents) {
        Exploration exploration =
                Guarantees.explore("faults in " + actor, contents).actor(actor, program);
        return withFaults(Exploration.isDeep() ? exploration.realKills() : exploration, actor);
    }

    @Test
    void theNextPruneFinishesWhateverHappenedToTheLast() {
        // An empty folder is reclaimed only in a root that shows itself to be a store.
        Guarantees.Contents withOneThatStays = files -> {
            Stores.cluttered(files);
            files.session("recent", StoreFiles.RECENT, null, 0);
        };
        alone("prune", Prune.REAL, withOneThatStays)
                .recovery(
                        "next-prune",
                        Prune.MUCH_LATER,
                        state -> assertThat(new StoreFiles(Guarantees.store(state.root())).names())
                                .containsExactly("recent"))
                .verify();
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "fork", "create"})
    void theNextTrySucceedsWhateverHappenedToTheLast(String actor) {
        Use use = Use.Kind.valueOf(actor.toUpperCase(Locale.ROOT)).of(actor.equals("create") ? "new" : "old");
        Use again = actor.equals("create") ? CREATE.of("again") : use.labelled("again");
        alone(actor, use, Stores::cluttered)
                .recovery(
                        "next-try",
                        again,
                        state -> assertThat(state.result("next-try", String.class))
                                .isEqualTo(Use.DONE))
                .verify();
    }

    @ParameterizedTest
    @CsvSource({"append, append", "append, prune", "fork, fork", "fork, prune"})
    @EnabledIf(value = "dev.lockstep.harness.Exploration#isDeep", disabledReason = "needs -Dlockstep.depth=deep")
    void noFaultInEitherOfTwoActorsBreaksAGuarantee(String opponent, String victim) {
        String name = "prune against " + opponent + ", with faults in " + victim;
        withFaults(
                        Races.against(name, Stores::oldWithParent, Prune.REAL)
                                .actor(opponent, Races.opponents().get(opponent)),
                        victim)
                .preemptions(1)
                .verify();
    }
}
