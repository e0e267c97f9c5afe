package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Saves;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Serial runs as the oracle, and an actor that stays alive, from Java. */
class ObserveTest {
    private static Exploration racing(String one, String other) {
        return Exploration.named("observe")
                .withoutReport()
                .actor("a", new Saves(one))
                .actor("b", new Saves(other));
    }

    @Test
    void anEndThatNoSerialOrderLeavesIsAFinding() {
        assertThat(racing("append f 1, append f 2", "append f 3")
                        .observe()
                        .run()
                        .finding()
                        .orElseThrow()
                        .toString())
                .contains("f, line 1: \"132\" here", "write f  \"3\"", "The race (*)");
    }

    @Test
    void pathsCanBeIgnored() {
        racing("append f 1, append f 2", "append f 3").observe("f").verify();
    }

    @Test
    void anObserverSaysWhatMatters() {
        racing("append f 1, append f 2", "append f 3")
                .observe(root -> Files.size(root.resolve("f")))
                .verify();
        assertThat(racing("append f 1, append f 2", "append f 3")
                        .observe(root -> Files.readAllBytes(root.resolve("f")))
                        .run()
                        .finding())
                .isPresent();
    }

    @Test
    void anActorThatThrewMayBeLeftOut() {
        Procedure claim = context -> {
            Files.createFile(context.root().resolve("lock"));
            Files.writeString(context.root().resolve("log"), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Files.delete(context.root().resolve("lock"));
        };

        Exploration.named("observe")
                .withoutReport()
                .actor("a", claim)
                .actor("b", claim)
                .observe()
                .verify();
    }

    @Test
    void anActorThatStaysAliveEndsLast() {
        racing("create x", "create y, look x")
                .stayAlive("a")
                .afterEachStep(
                        "a is the last",
                        state -> assertThat(state.outcome("a") instanceof Outcome.Running
                                        || !(state.outcome("b") instanceof Outcome.Running))
                                .isTrue())
                .verify();
    }

    @Test
    void severalJobsGiveTheSameResult() {
        Function<Integer, ExplorationResult> passing =
                jobs -> racing("append f 1, append f 2", "append f 3, append f 4")
                        .jobs(jobs)
                        .run();
        Function<Integer, String> finding = jobs -> racing("append f 1, append f 2", "append f 3")
                .observe()
                .jobs(jobs)
                .run()
                .finding()
                .orElseThrow()
                .schedule();

        assertThat(passing.apply(2).schedules()).isEqualTo(passing.apply(1).schedules());
        assertThat(finding.apply(2)).isEqualTo(finding.apply(1));
    }
}
