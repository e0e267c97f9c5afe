package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.harness.fixtures.Counter;
import dev.lockstep.harness.fixtures.Setting;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    private static Exploration sweep(boolean pauses) {
        return Exploration.named("sweep")
                .setup(root -> Files.createFile(root.resolve("old")))
                .actor("sweep", sweeper(pauses))
                .actor("add", ADDS)
                .atEnd("what is added beside the old file is swept", ReplayTest::isSwept);
    }

    private static final Program<Boolean> ADDS = context -> {
        boolean seen = Files.exists(context.root().resolve("old"));
        Files.createFile(context.root().resolve("new"));
        return seen;
    };

    private static Procedure sweeper(boolean pauses) {
        return context -> {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(context.root())) {
                if (pauses) {
                    context.pause("open");
                }
                for (Path entry : entries) {
                    Files.delete(entry);
                }
            }
        };
    }

    private static void isSwept(State state) {
        assertThat(state.result("add", Boolean.class)
                        && Files.exists(state.root().resolve("new")))
                .isFalse();
    }

    /** The first release printed this schedule. It listed a directory in one step, as it opened it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aScheduleOfVersion1StillFails(boolean pauses) throws IOException {
        String released = "sweep add* sweep*";

        assertThat(sweep(pauses).replay(released).finding())
                .as("the released schedule")
                .map(Finding::schedule)
                .contains(released);
        assertThat(sweep(pauses).replay("@2 " + released).finding()).isEmpty();
        try (Stage stage = Stage.open("played")) {
            Files.createFile(stage.root().resolve("old"));
            stage.actor("sweep", sweeper(pauses));
            stage.actor("add", ADDS);
            stage.play(released);
            assertThat(stage.root().resolve("new")).exists();
        }
    }

    @Test
    void aScheduleOfALaterReleaseIsRefused() {
        assertThatThrownBy(() -> Counter.racy("counter").replay("@3 a*")).hasMessageContaining("knows @1 to @2");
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
