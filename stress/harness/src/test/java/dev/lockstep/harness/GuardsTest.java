package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Counter;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.SearchResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit, the spot checks and the vacuity check, against actors that the footprints know nothing of. */
class GuardsTest {
    @TempDir
    Path elsewhere;

    private static Program<Path> makes(String name) {
        return context -> Files.createDirectory(context.root().resolve(name));
    }

    /** Stands for native code, by changing the root behind the harness's back after an actor's first step. */
    private static List<String> gapsWhenSomethingElse(Exploration.Setup changes) {
        return Exploration.named("audit")
                .setup(root -> Files.writeString(root.resolve("file"), "old"))
                .actor("a", context -> {
                    context.pause("first");
                    return Files.writeString(
                            context.root().resolve("log"),
                            "more",
                            StandardOpenOption.CREATE,
                            StandardOpenOption.APPEND);
                })
                .afterEachStep("meddle", state -> {
                    if (state.trace().steps().size() == 2) {
                        changes.prepare(state.root());
                    }
                })
                .progress(line -> {})
                .run()
                .gaps();
    }

    @Test
    void theAuditFindsWhatNoStepExplains() {
        assertThat(gapsWhenSomethingElse(root -> {})).isEmpty();
        assertThat(gapsWhenSomethingElse(root -> Files.writeString(root.resolve("file"), "new")))
                .as("the audit")
                .containsExactly("no step explains the root: file changed");
        assertThat(gapsWhenSomethingElse(root -> Files.createFile(root.resolve("new"))))
                .containsExactly("no step explains the root: new appeared");
        assertThat(gapsWhenSomethingElse(root -> Files.delete(root.resolve("file"))))
                .containsExactly("no step explains the root: file vanished");
        assertThat(gapsWhenSomethingElse(root -> Files.delete(Files.createFile(root.resolve("brief")))))
                .containsExactly("no step explains the root: . changed");
    }

    @Test
    void aLaterStepDoesNotCoverUpAnEscape() {
        assertThat(gapsWhenSomethingElse(root -> Files.writeString(root.resolve("log"), "unseen")))
                .as("the audit before a change")
                .containsExactly("no step explains the root: log changed");
    }

    @Test
    void aSpotCheckFindsActorsThatMeetOutsideTheRoot() {
        Path flag = elsewhere.resolve("flag");
        ExplorationResult result = Exploration.named("spot")
                .setup(root -> Files.deleteIfExists(flag))
                .actor("a", context -> {
                    Files.createDirectory(context.root().resolve("a"));
                    return Files.createFile(flag);
                })
                .actor("b", context -> {
                    Files.createDirectory(context.root().resolve("b"));
                    return Files.exists(flag);
                })
                .progress(line -> {})
                .run();

        assertThat(result.gaps())
                .as("the spot checks")
                .satisfiesExactly(
                        gap -> assertThat(gap).contains("a and b share"),
                        gap -> assertThat(gap).contains("the reduction is wrong here", "differ in the result of b"));
    }

    @Test
    void whatDiffersInEveryRunIsNoFaultOfTheReduction() {
        Program<Long> noisy = context -> {
            Files.writeString(Files.createTempFile(context.root(), "", ""), "" + System.nanoTime());
            return System.nanoTime();
        };

        Exploration.named("noise")
                .actor("a", noisy)
                .actor("b", noisy)
                .progress(line -> {})
                .verify();
    }

    @Test
    void actorsThatAllThrowWithoutAChangeRacedNothing() {
        ExplorationResult result = Exploration.named("vacuous")
                .actor("a", makes("no/such"))
                .atEnd("anything goes", state -> state.outcome("a"))
                .run();

        assertThat(result.gaps())
                .as("the vacuity check")
                .singleElement()
                .asString()
                .contains("nothing was raced");
        assertThat(result.endings()).containsEntry("a", Map.of("threw NoSuchFileException", 1L));
    }

    @Test
    void aGapIsToldBeforeTheSecondScheduleAndKeptInTheReport() throws IOException {
        List<String> events = new ArrayList<>();
        Counter.unchecked("early")
                .untraced()
                .actor("blind", context -> Files.exists(Path.of(context.root().toString())))
                .atEnd("count", state -> events.add("schedule"))
                .progress(events::add)
                .reportTo(elsewhere)
                .run();

        assertThat(events.get(1))
                .as("what follows the first schedule")
                .startsWith("early: cannot pass: not modelled: blind");
        assertThat(new ResultFiles(elsewhere)
                        .read()
                        .explorations()
                        .orElseThrow()
                        .get(0)
                        .gaps())
                .extracting(SearchResult.Gap::kind)
                .containsExactly("unmodelled", "idle_actor");
    }

    @Test
    void aPassSaysWhetherItsInvariantsMetEveryState() {
        Exploration exploration = Exploration.named("states")
                .actor("a", makes("a"))
                .actor("b", makes("b"))
                .afterEachStep("anything goes", state -> {});

        assertThat(exploration.run().bound()).isEqualTo("each-step invariants did not meet every state");
        assertThat(exploration.throughEveryState().run().bound()).isEmpty();
    }

    @Test
    void aSearchThroughEveryStateOfEachDirectoryOrdersOnlyTheStepsWithinOne() {
        Exploration three = Exploration.named("parts")
                .setup(root -> Files.createDirectories(root.resolve("store/one")))
                .actor("a", makes("store/one/a"))
                .actor("b", makes("store/one/b"))
                .actor("c", makes("store/two"))
                .afterEachStep("anything goes", state -> {})
                .throughEveryStateOfEach("store/*");

        assertThat(three.run().schedules()).as("the orders within store/one").isEqualTo(2);
        assertThat(three.run().bound()).startsWith("each-step invariants met every state of each store/*");
        assertThat(three.throughEveryStateOfEach("store/*", "**/b").run().schedules())
                .isEqualTo(1);
    }

    @Test
    void eachScheduleHasAFixtureOfItsOwn() {
        Counter.unchecked("fixture")
                .fixture(scene -> {
                    AtomicInteger steps = new AtomicInteger();
                    Files.createFile(scene.out().resolve("only once"));
                    scene.afterEachStep("count", state -> steps.incrementAndGet());
                    scene.atEnd("ten steps", state -> assertThat(steps).hasValue(10));
                })
                .verify();
    }
}
