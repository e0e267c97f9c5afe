package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.harness.fixtures.Saves;
import dev.lockstep.report.HtmlReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Power cuts from an exploration and on a stage. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class PowerCutTest {
    private static Exploration saving(String words) {
        return Exploration.named("save")
                .withoutReport()
                .setup(root -> Files.writeString(root.resolve("config"), "old"))
                .actor("a", new Saves(words))
                .powerLoss(PowerLoss.POSIX);
    }

    private static void isOldOrNew(State state) throws IOException {
        assertThat(Files.readString(state.root().resolve("config")))
                .as("config")
                .isIn("old", "new");
    }

    @Test
    void aFindingNamesTheCutTheLossAndTheSyncAndReplays() {
        Exploration exploration =
                saving("append draft new, rename draft config").atEnd("whole", PowerCutTest::isOldOrNew);

        Finding finding = exploration.run().finding().orElseThrow();

        assertThat(finding.message()).endsWith("""
                power cut after step 3; lost: the data of config (written at step 2, never synced)
                A sync of draft after step 2 would have saved it.""");
        assertThat(finding.trace().toString())
                .containsPattern("write draft  \"new\" +Saves.java:[0-9]+\n     \\(lost in the cut\\)")
                .contains("(then the power is cut)");
        assertThat(finding.schedule()).isEqualTo("@2 @posix a*3 @cut=2");
        assertThat(exploration
                        .replay(finding.schedule())
                        .finding()
                        .orElseThrow()
                        .message())
                .isEqualTo(finding.message());
    }

    @Test
    void theTimelineShowsTheCut(@TempDir Path reports) throws IOException {
        saving("append draft new, rename draft config")
                .atEnd("whole", PowerCutTest::isOldOrNew)
                .reportTo(reports)
                .run();

        assertThat(HtmlReport.write(reports)).content().contains("ok, lost in the cut", "ok, then the power is cut");
    }

    @Test
    void aPassNamesTheModelAndWhatWasTried() {
        ExplorationResult result = saving("append draft new, sync draft, rename draft config")
                .atEnd("whole", PowerCutTest::isOldOrNew)
                .run();

        assertThat(result.exhausted()).isTrue();
        assertThat(result.bound())
                .startsWith("posix power cuts in 8 states: no, one, all but one or every unsynced operation lost");
    }

    @Test
    void aLossThatASyncRulesOutDoesNotFit() {
        assertThat(saving("append draft new, sync draft, rename draft config")
                        .replay("a*5 @cut=2")
                        .finding()
                        .orElseThrow()
                        .message())
                .contains("does not fit", "nothing of 2 is left unsynced");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a @cut a", "@cut=", "@cut=0", "@cut=1.", "@cuts"})
    void aCutThatCannotBeReadIsRefused(String schedule) {
        assertThatThrownBy(() -> saving("create x").replay(schedule)).hasMessageContaining("@cut");
    }

    @Test
    void aCutCanComeBeforeAnAcknowledgement() {
        ExplorationResult result = saving("create done, say done")
                .atEnd(
                        "said",
                        state -> assertThat(state.trace().noted("a", "done")
                                        || Files.notExists(state.root().resolve("done")))
                                .isTrue())
                .run();

        assertThat(result.finding().map(Finding::schedule)).as("the finding").contains("@2 @posix a @cut=output/a");
    }

    @Test
    void oneActorBuildsOnWhatAnotherHasNotYetSynced() {
        ExplorationResult result = saving("create x, sync .")
                .actor("b", new Saves("look x"))
                .atEnd(
                        "what b saw stays",
                        state -> assertThat(!state.trace().noted("b", "x is there")
                                        || Files.exists(state.root().resolve("x")))
                                .isTrue())
                .run();

        assertThat(result.finding().map(Finding::schedule)).as("the finding").contains("@2 @posix a*2 b @cut=1");
    }

    @Test
    void aSyncThatFailedMakesNothingSafe() {
        Exploration exploration = saving("append config er, sync config").atEnd("saved", state -> {
            if (state.trace().steps().stream()
                    .anyMatch(step -> step.op() == Op.SYNC && step.result().equals("EIO"))) {
                assertThat(state.root().resolve("config")).hasContent("older");
            }
        });

        assertThat(exploration
                        .errorAtEachStep("a", IoError.EIO)
                        .run()
                        .finding()
                        .orElseThrow()
                        .message())
                .contains("the data of config");
    }

    @Test
    void theRecoveryRunsOnWhatTheDiskKept() {
        ExplorationResult result = saving("delete config, say gone")
                .recovery(
                        "restart",
                        new Saves("look config"),
                        state -> assertThat(state.trace().noted("a", "gone")
                                        && state.trace().noted("restart", "config is there"))
                                .isFalse())
                .run();

        assertThat(result.finding().orElseThrow().message())
                .contains("lost: unlink config", "A sync of the root directory after step 1");
    }

    @Test
    void anEachStepInvariantSeesTheCutToo() {
        assertThat(saving("append draft new, rename draft config")
                        .afterEachStep("whole", PowerCutTest::isOldOrNew)
                        .run()
                        .finding())
                .isPresent();
    }

    @Test
    void aRandomSearchCutsToo() {
        assertThat(saving("append draft new, rename draft config")
                        .atEnd("whole", PowerCutTest::isOldOrNew)
                        .random(1)
                        .maxSchedules(1)
                        .run()
                        .finding())
                .isPresent();
    }

    @Test
    void aStageLosesWhatTheScriptChooses() throws IOException {
        try (Stage stage = Stage.open("cut").powerLoss(PowerLoss.POSIX)) {
            Path untouched = Files.writeString(
                    Files.createDirectory(stage.root().resolve("d")).resolve("f"), "kept");
            stage.actor("a", new Saves("create x, create y, create z")).runThrough(StepMatcher.create("y"));

            stage.cutPower(step -> step.path().equals("x"));
            stage.actor("restart", new Saves("look x, look y")).runToExit();

            assertThat(stage.state().outcome("a")).isEqualTo(new Outcome.Killed());
            assertThat(stage.trace().notes()).map(Note::text).containsExactly("x is not there", "y is there");
            assertThat(untouched).hasContent("kept");
        }
    }

    @Test
    void aStagePlaysAFindingsSchedule() {
        try (Stage stage = Stage.open("cut")) {
            stage.actor("a", new Saves("append draft new, rename draft config"));

            stage.play("@2 @posix a*3 @cut=2");

            assertThat(stage.root().resolve("config")).isEmptyFile();
        }
    }

    @Test
    void aStageRefusesACutAfterAChangeThatItDidNotSee() throws IOException {
        try (Stage stage = Stage.open("cut").powerLoss(PowerLoss.POSIX)) {
            stage.actor("a", new Saves("create x")).runToExit();
            Files.createFile(stage.root().resolve("stray"));

            assertThatThrownBy(stage::cutPower).hasMessageContaining("stray appeared with no step");
            stage.passed();
        }
    }
}
