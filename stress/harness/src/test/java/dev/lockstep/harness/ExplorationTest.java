package dev.lockstep.harness;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.harness.fixtures.Counter;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplorationTest {
    private static Program<Void> locksBoth(String first, String second) {
        return context -> {
            context.flock(context.root().resolve(first)).lock(EXCLUSIVE);
            context.flock(context.root().resolve(second)).lock(EXCLUSIVE);
            return null;
        };
    }

    private static Program<Path> makes(String name) {
        return context -> Files.createDirectory(context.root().resolve(name));
    }

    @Test
    void aFailureHasTheInvariantTheAssertionTheTraceAndTheReplay() {
        assertThatThrownBy(Counter.racy("counter")::verify)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "Violated: no update is lost",
                        "but was: \"1\"",
                        "write count",
                        "Replay: -Dlockstep.replay='a*3 b* a*'");
    }

    @Test
    void anActorThatEscapesTheSteppedFileSystemIsNoPass() {
        Exploration blind = Exploration.named("blind")
                .untraced()
                .actor("seen", makes("a"))
                .actor(
                        "unseen",
                        context -> Files.createDirectory(Path.of(context.root().toString(), "b")))
                .withoutReport();

        assertThatThrownBy(blind::verify).hasMessageContaining("unseen was never seen to touch a file");
    }

    @Test
    void aBoundHidesWhatNeedsMorePreemptionsAndSaysSo() {
        assertThat(Counter.racy("counter").preemptions(0).run())
                .hasToString("counter: no finding in 2 schedules, exhausted (0 preemptions)");
        assertThat(Counter.racy("counter").preemptions(1).run().finding()).isPresent();
    }

    @Test
    void theCountOfOrdersIsWhatBruteForceRuns() {
        ExplorationResult reduced =
                Counter.unchecked("counter").countingOrders().run();

        assertThat(reduced.schedules()).isEqualTo(4);
        assertThat(reduced.orders()).contains(BigInteger.valueOf(252));
        assertThat(Counter.unchecked("counter").bruteForce().run().schedules()).isEqualTo(252);
    }

    @Test
    void aRandomSearchFindsTheRaceAndShrinksItToTwoSwitches() {
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(Counter.racy("counter")
                            .random(seed)
                            .run()
                            .finding()
                            .orElseThrow()
                            .schedule())
                    .isIn("a*3 b* a*", "b*3 a* b*");
        }
    }

    @Test
    void aRandomSearchRepeatsWithItsSeedAndIsNeverExhausted() {
        List<List<String>> runs = new ArrayList<>();
        for (long seed : new long[] {7, 7, 8}) {
            List<String> schedules = new ArrayList<>();
            ExplorationResult result = Counter.unchecked("counter")
                    .atEnd("record", state -> schedules.add(state.trace().schedule()))
                    .random(seed)
                    .maxSchedules(10)
                    .run();
            assertThat(result.exhausted()).isFalse();
            runs.add(schedules);
        }
        assertThat(runs.get(0)).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2));
    }

    @Test
    void aSearchThatIsCutOffFailsUnlessThatIsAccepted() {
        assertThatThrownBy(Counter.unchecked("counter").maxSchedules(3)::verify)
                .hasMessageContaining("NOT exhausted: the schedule budget ran out");
        assertThatThrownBy(Counter.unchecked("counter").timeBudget(Duration.ZERO)::verify)
                .hasMessageContaining("the time budget ran out");
        Counter.unchecked("counter").maxSchedules(3).acceptUnfinished().verify();
        Counter.unchecked("counter").maxSchedules(4).verify();
    }

    @Test
    void aDeadlockIsAFindingAndItsLocksDoNotOutliveIt() {
        Exploration exploration = Exploration.named("deadlock")
                .setup(root -> Files.createDirectories(root.resolve("x/y")))
                .actor("a", locksBoth("x", "x/y"))
                .actor("b", locksBoth("x/y", "x"));

        Finding finding = exploration.run().finding().orElseThrow();

        assertThat(finding.kind()).isEqualTo(Finding.Kind.DEADLOCK);
        assertThat(finding.message()).isEqualTo("Deadlock: a waits at lock-ex x/y, b waits at lock-ex x");
        assertThat(exploration.replay(finding.schedule()).finding()).contains(finding);
    }

    @Test
    void anActorThatChangesOnReplayIsNeverAPassEvenAlone(@TempDir Path elsewhere) {
        Path memory = elsewhere.resolve("memory");
        Program<Path> fickle = context -> {
            context.pause("same");
            boolean first = Files.deleteIfExists(memory);
            if (!first) {
                Files.createFile(memory);
            }
            return Files.createDirectory(context.root().resolve(first ? "up" : "down"));
        };

        assertThatThrownBy(Exploration.named("alone").actor("fickle", fickle).acceptUnfinished()::verify)
                .hasMessageContaining("Nondeterministic: at step 2 of the same schedule, fickle did mkdir");
        assertThat(Counter.unchecked("among others")
                        .actor("fickle", fickle)
                        .bruteForce()
                        .run()
                        .finding())
                .map(Finding::kind)
                .contains(Finding.Kind.NONDETERMINISM);
    }

    @Test
    void temporaryNamesThatDifferInEachRunGiveTheSameSearchAsFixedOnes() {
        Program<Long> sweep =
                context -> Files.list(context.root()).filter(Files::exists).count();
        List<Long> schedules = Stream.of(true, false)
                .map(random -> Exploration.named("temporary")
                        .actor("writer", context -> {
                            Path root = context.root();
                            Path file =
                                    random ? Files.createTempFile(root, "", "") : Files.createFile(root.resolve("t"));
                            return Files.move(file, root.resolve("done"), StandardCopyOption.ATOMIC_MOVE);
                        })
                        .actor("a", sweep)
                        .actor("b", sweep)
                        .run())
                .filter(ExplorationResult::exhausted)
                .map(ExplorationResult::schedules)
                .toList();

        assertThat(schedules).hasSize(2).containsOnly(schedules.get(1));
    }

    @Test
    void aSearchThroughEveryStateMeetsAStateBetweenIndependentSteps() {
        Exploration exploration = Exploration.named("states")
                .actor("a", makes("a"))
                .actor("b", makes("b"))
                .afterEachStep(
                        "b never comes first",
                        state -> assertThat(Files.exists(state.root().resolve("a"))
                                        || !Files.exists(state.root().resolve("b")))
                                .isTrue());

        ExplorationResult result = exploration.throughEveryState().run();

        assertThat(result.finding()).map(Finding::schedule).contains("b");
        assertThat(result.schedules())
                .as("found by the search itself, and not by a spot check")
                .isGreaterThan(1);
    }

    @Test
    void anExceptionFailsTheSearchUnlessAnInvariantLooksAtIt() {
        Exploration exploration =
                Exploration.named("throws").actor("a", makes("same")).actor("b", makes("same"));

        assertThatThrownBy(exploration::verify)
                .hasMessageContainingAll("b threw, and no invariant looked", "FileAlreadyExistsException");
        exploration
                .atEnd(
                        "one wins",
                        state -> assertThat(List.of(state.outcome("a"), state.outcome("b")))
                                .filteredOn(Outcome.Threw.class::isInstance)
                                .hasSize(1))
                .verify();
    }

    @Test
    void aMappedFileMakesAnUntracedSearchNotExhaustive() {
        ExplorationResult result = Exploration.named("map")
                .untraced()
                .setup(root -> Files.writeString(root.resolve("file"), "x"))
                .actor(
                        "mapper",
                        context -> FileChannel.open(
                                        context.root().resolve("file"),
                                        StandardOpenOption.READ,
                                        StandardOpenOption.WRITE)
                                .map(FileChannel.MapMode.READ_WRITE, 0, 1)
                                .get())
                .run();

        assertThat(result.exhausted()).isFalse();
        assertThat(result.gaps()).containsExactly("not modelled: mapper: it maps a file into memory");
    }

    @Test
    void aRetryLoopWithoutABoundIsReported() {
        Exploration exploration = Exploration.named("spin").maxSteps(50).actor("spinner", context -> {
            while (!Files.exists(context.root().resolve("go"))) {
                context.pause("again");
            }
            return null;
        });

        assertThatThrownBy(exploration.actor("starter", makes("go"))::verify).hasMessageContaining("Endless");
    }

    @Test
    void settingsThatMakeNoSenseAreRefused() {
        assertThatThrownBy(Exploration.named("empty")::verify).hasMessage("Cannot explore empty: it has no actor");
        assertThatThrownBy(Counter.racy("typo").killAtEachStep("c")::verify).hasMessageContaining("faults for c");
        assertThatThrownBy(() -> Counter.racy("twice").actor("a", makes("a"))).hasMessage("Two actors are named a");
        assertThatThrownBy(() -> Counter.racy("space").actor("a b", makes("a"))).hasMessageContaining("unlike \"a b\"");
        assertThatThrownBy(() -> Role.of(context -> toString())).hasMessageContaining("must be serializable");
    }
}
