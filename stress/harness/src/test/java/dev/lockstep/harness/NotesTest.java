package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Notes are no steps, but an invariant can tell when they were made. */
class NotesTest {
    private static Program<Void> visitsAfter(int looks) {
        return context -> {
            for (int look = 0; look < looks; look++) {
                Files.exists(context.root().resolve("config"));
            }
            context.note("in");
            context.pause("inside");
            context.note("out");
            return null;
        };
    }

    private static Exploration visits() {
        return Exploration.named("visits").actor("a", visitsAfter(15)).actor("b", visitsAfter(1));
    }

    @Test
    void anEndInvariantThatReadsTheNotesMeetsTheirOrders() {
        Exploration exploration = visits().atEnd(
                        "one at a time",
                        state -> assertThat(state.trace().notes())
                                .extracting(Note::text)
                                .containsExactly("in", "out", "in", "out"));

        assertThat(exploration.run().finding()).as("the overlap").isPresent();
    }

    @Test
    void aPassSaysIfAnEndInvariantReadTheSteps() {
        Invariant readsSteps = state -> assertThat(state.trace().steps()).isNotEmpty();
        Invariant asksForANote =
                state -> assertThat(state.trace().noted("a", "out")).isTrue();

        assertThat(visits().atEnd("steps", readsSteps).run().bound())
                .isEqualTo("end invariants did not see every order of the steps");
        assertThat(visits().atEnd("a note", asksForANote).run().bound()).isEmpty();
    }

    @Test
    void aKillCanComeBetweenAStepAndTheNoteAfterIt() {
        Exploration exploration = Exploration.named("deliver")
                .setup(root -> Files.createFile(root.resolve("job")))
                .actor("a", context -> {
                    Files.delete(context.root().resolve("job"));
                    context.note("delivered");
                })
                .killAtEachStep("a")
                .atEnd(
                        "kept or delivered",
                        state -> assertThat(Files.exists(state.root().resolve("job"))
                                        || state.trace().noted("a", "delivered"))
                                .isTrue());

        assertThat(exploration.run().finding())
                .map(Finding::schedule)
                .as("the lost job")
                .contains("@2 a a:kill-early");
        assertThat(exploration.replay("@2 a a:kill-early").finding()).isPresent();
        assertThat(exploration.replay("a a:kill").finding()).isEmpty();
    }
}
