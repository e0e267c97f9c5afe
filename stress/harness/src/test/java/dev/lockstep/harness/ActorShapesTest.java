package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each way to write an actor must compile, and pick the overload that keeps its result. */
@ExtendWith(Lockstep.class)
class ActorShapesTest {
    private static String answer(Context context) {
        return "answer";
    }

    private static String overloaded(Context context) {
        return "overloaded";
    }

    private static String overloaded(Context context, int unused) {
        throw new AssertionError();
    }

    private static void make(Context context) throws IOException {
        Files.createTempDirectory(context.root(), "made");
    }

    private record Named(String name) implements Program<String> {
        @Override
        public String run(Context context) {
            return name;
        }
    }

    private record Made(Path root) implements Serializable {
        Made(Context context) {
            this(context.root());
        }
    }

    private static Object resultOf(Actor<?> actor) {
        return actor.finish();
    }

    @Test
    void whatHasAValueKeepsIt(Stage stage) {
        assertThat(stage.actor("call", context -> answer(context)).finish().length())
                .isEqualTo(6);
        assertThat(resultOf(stage.actor("typed", (Context context) -> answer(context))))
                .isEqualTo("answer");
        assertThat(resultOf(stage.actor("value", context -> 1 + 1))).isEqualTo(2);
        assertThat(resultOf(stage.actor("block", context -> {
                    return answer(context);
                })))
                .isEqualTo("answer");
        assertThat(resultOf(stage.actor("exact", ActorShapesTest::answer))).isEqualTo("answer");
        assertThat(resultOf(stage.actor("inexact", ActorShapesTest::overloaded)))
                .isEqualTo("overloaded");
        assertThat(resultOf(stage.actor("unbound", Context::root))).isEqualTo(stage.root());
        assertThat(resultOf(stage.actor("bound", new Named("bound")::run))).isEqualTo("bound");
        assertThat(resultOf(stage.actor("constructor", Made::new))).isEqualTo(new Made(stage.root()));
        assertThat(resultOf(stage.actor("record", new Named("record")))).isEqualTo("record");
        assertThat(resultOf(stage.actor("role", Role.of(context -> answer(context)))))
                .isEqualTo("answer");
        Role<String> mapped =
                Stream.of(new Named("mapped")).map(Role::of).findFirst().orElseThrow();
        assertThat(resultOf(stage.actor("mapped", mapped))).isEqualTo("mapped");
    }

    @Test
    void whatHasNoValueNeedsNoReturn(Stage stage) throws IOException {
        Procedure program = (Program<String>) context -> {
            make(context);
            return "dropped";
        };
        List<Role<Void>> roles = List.of(
                Role.of(context -> {
                    make(context);
                    return;
                }),
                Role.of((Context context) -> make(context)),
                Role.of(ActorShapesTest::make),
                Role.of(context -> {
                    make(context);
                    return null;
                }),
                Role.of(program),
                Role.inFreshJvm(ActorShapesTest::make));
        for (int i = 0; i < roles.size(); i++) {
            assertThat(stage.actor("role" + i, roles.get(i)).runToOutcome()).isEqualTo(new Outcome.Returned(null));
        }
        Actor<Void> block = stage.actor("block", context -> {
            make(context);
        });
        block.runToExit();

        try (Stream<Path> made = Files.list(stage.root())) {
            assertThat(made).hasSize(roles.size() + 1);
        }
    }

    @Test
    void aBodyThatNeverReturnsIsAProgramOfAnyType(Stage stage) {
        Actor<String> thrower = stage.actor("thrower", context -> {
            throw new IOException("refused");
        });
        Actor<Integer> looper = stage.actor("looper", context -> {
            while (true) {
                context.pause("again");
            }
        });
        Actor<String> typed = stage.actor("typed", (Context context) -> {
            throw new IOException("refused");
        });

        assertThat(thrower.runToOutcome()).isInstanceOf(Outcome.Threw.class);
        assertThat(typed.runToOutcome()).isInstanceOf(Outcome.Threw.class);
        looper.runUntil(StepMatcher.pause("again").nth(3));
    }

    @Test
    void anExplorationTakesBothKinds() {
        List<Outcome> outcomes = new ArrayList<>();
        List<Outcome> recovered = new ArrayList<>();
        Exploration.named("shapes")
                .actor("value", context -> Files.exists(context.root()))
                .actor("none", context -> {
                    Files.exists(context.root());
                })
                .atEnd("ends", state -> outcomes.addAll(List.of(state.outcome("value"), state.outcome("none"))))
                .withoutReport()
                .verify();
        Exploration killed = Exploration.named("recovered")
                .actor("maker", ActorShapesTest::make)
                .killAtEachStep("maker")
                .withoutReport();
        killed.recovery("again", ActorShapesTest::make, state -> recovered.add(state.outcome("again")))
                .verify();
        killed.recovery(
                        "again",
                        context -> Files.exists(context.root()),
                        state -> recovered.add(state.outcome("again")))
                .verify();

        assertThat(outcomes).startsWith(new Outcome.Returned(true), new Outcome.Returned(null));
        assertThat(recovered).containsOnly(new Outcome.Returned(null), new Outcome.Returned(true));
    }
}
