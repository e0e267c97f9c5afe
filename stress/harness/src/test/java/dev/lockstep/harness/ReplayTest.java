package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.harness.fixtures.Counter;
import dev.lockstep.harness.fixtures.Setting;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    @Test
    void thePrintedScheduleReproducesTheFailureAtOnce() {
        String failure = catchThrowable(Counter.racy("counter")::verify).getMessage();
        Matcher printed = Pattern.compile("-Dlockstep.replay='(.*)'").matcher(failure);
        assertThat(printed.find()).isTrue();

        // No search under this bound would find it.
        try (var replay = new Setting("lockstep.replay", printed.group(1))) {
            assertThatThrownBy(Counter.racy("counter").preemptions(0)::verify).hasMessage(failure);
        }
    }

    @Test
    void aReplayThatPassesOrIsMeantForAnotherLeavesTheSearchInPlace() {
        for (String schedule : List.of("a* b*", "prune*7 fork")) {
            try (var replay = new Setting("lockstep.replay", schedule)) {
                assertThatThrownBy(Counter.racy("counter")::verify).hasMessageContaining("no update is lost");
            }
        }
        try (var replay = new Setting("lockstep.replay", "a*99");
                var name = new Setting("lockstep.exploration", "another")) {
            assertThatThrownBy(Counter.racy("counter")::verify).hasMessageContaining("no update is lost");
            assertThatThrownBy(Counter.racy("another")::verify).hasMessageContaining("does not fit");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a*6|step 6: a has ended or is blocked",
                "a* b* a|step 11: a has ended or is blocked",
                "a* a*|step 6: a has ended or is blocked",
                "b*2 c|step 3: no actor is named c, only a, b",
                "a b:EIO|step 2: b's pause start cannot fail with EIO"
            })
    void aScheduleThatDoesNotFitSaysAtWhichStep(String schedule, String why) {
        Finding finding = Counter.racy("counter").replay(schedule).finding().orElseThrow();

        assertThat(finding.kind()).isEqualTo(Finding.Kind.MISFIT);
        assertThat(finding.message()).isEqualTo("The schedule does not fit at " + why);
    }

    @Test
    void spacingAndTheCaseOfAFaultDoNotMatter() {
        assertThat(Counter.racy("counter").replay(" a*2\r\n\ta:eio  b:KILL\n").finding())
                .map(Finding::schedule)
                .contains("a*2 a:EIO b:kill a*");
    }

    @Test
    void aScheduleThatCannotBeReadNamesTheWord() {
        for (String word : List.of("a*0", "a*x", "*", "a:EPERM", "a*99999999999")) {
            assertThatThrownBy(() -> Counter.racy("counter").replay("b " + word))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("Cannot read \"" + word + "\"");
        }
    }

    @Test
    void eachExplorationRunsInExactlyOneShard() {
        for (String name : List.of("one", "two", "three")) {
            int failures = 0;
            for (int shard = 1; shard <= 3; shard++) {
                try (var setting = new Setting("lockstep.shard", shard + "/3")) {
                    failures += catchThrowable(Counter.racy(name)::verify) == null ? 0 : 1;
                }
            }
            assertThat(failures).isEqualTo(1);
        }
    }

    @Test
    void aMistypedPropertyIsRefused() {
        for (String shard : List.of("0/3", "4/3", "2", "a/b")) {
            try (var setting = new Setting("lockstep.shard", shard)) {
                assertThatThrownBy(Counter.unchecked("counter")::verify)
                        .hasMessageStartingWith("lockstep.shard must be K/N");
            }
        }
        try (var depth = new Setting("lockstep.depth", "Deep")) {
            assertThat(Exploration.isDeep()).isTrue();
        }
        try (var depth = new Setting("lockstep.depth", "deeep")) {
            assertThatThrownBy(Exploration::isDeep).hasMessageContaining("deeep");
        }
    }
}
