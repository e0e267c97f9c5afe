package dev.lockstep.harness.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Fixture;
import dev.lockstep.harness.fixtures.Saves;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.jvm.JvmDriver;
import dev.lockstep.harness.internal.results.Wording;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The preemption bound that rises beside a search with a time budget. */
@Tag("stress")
class LadderTest {
    private final List<Integer> finished = new ArrayList<>();

    private Summary search(Duration time, String forbidden) {
        PlanBuilder plan = new PlanBuilder("ladder");
        for (String name : List.of("a", "b")) {
            plan.actor(
                    name,
                    new JvmDriver(new Saves(String.join(", ", Collections.nCopies(5, "append f " + name))), false));
        }
        if (time != null) {
            plan.time(time);
        }
        Fixture fixture = scene -> {
            Path file = Files.createFile(scene.root().resolve("f"));
            scene.atEnd("allowed", state -> assertThat(Files.readString(file)).isNotEqualTo(forbidden));
        };
        return Explorer.search(plan.build(new Fixtures(List.of(fixture), null)), new Progress() {
            @Override
            public void searching(long schedules, Duration elapsed, boolean withFaults) {}

            @Override
            public void met(Gap gap) {}

            @Override
            public void finished(int preemptions) {
                finished.add(preemptions);
            }
        });
    }

    @Test
    void aSimpleBugComesEarly() {
        long alone = search(null, "bbbbbaaaaa").schedules();

        assertThat(search(Duration.ofDays(1), "bbbbbaaaaa").schedules())
                .as("schedules with the ladder")
                .isLessThan(alone / 4);
    }

    @Test
    void theSearchIsStillExhaustedAndBoundsFinishOnTheWay() {
        Summary summary = search(Duration.ofDays(1), "none");

        assertThat(summary.exhausted()).isTrue();
        assertThat(summary.schedules()).isEqualTo(252);
        assertThat(finished).startsWith(0, 1);
    }

    @Test
    void aSearchThatRanOutOfTimeSaysWhatWasFinishedAndWhatToTry() {
        Plan plan = search(Duration.ofDays(1), "bbbbbaaaaa").plan();
        var late = new Summary(
                plan,
                9,
                List.of(Gap.of(Gap.Kind.TIME_BUDGET)),
                List.of(),
                Duration.ZERO,
                null,
                true,
                true,
                Map.of(),
                null,
                null,
                List.of(),
                1,
                List.of());

        assertThat(Wording.advice(late, bound -> "--preemptions " + bound, "more time")
                        .orElseThrow())
                .contains("at most 1 preemption was covered", "Try --preemptions 2");
    }
}
