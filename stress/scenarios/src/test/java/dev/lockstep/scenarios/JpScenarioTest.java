package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.anyStep;
import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.lockExclusive;
import static dev.lockstep.harness.StepMatcher.pause;
import static dev.lockstep.harness.StepMatcher.rename;
import static dev.lockstep.harness.StepMatcher.step;
import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.JpPrune;
import dev.lockstep.scenarios.support.JpTurn;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class JpScenarioTest {
    private static final StepMatcher AFTER_THE_SCAN = anyStep("**/jp-c1.lock");

    private static JpFiles watch(Stage stage) throws IOException {
        stage.afterEachStep("jp sees no half conversation", JpTurn::seesOnlyWholeCopies);
        return JpTurn.withExpiredCopies(stage.root(), 2);
    }

    @Test
    @Scenario("jp: a conversation outlives its turn")
    void anExpiredConversationStaysDuringATurnAndGoesAfterIt(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        var turn = stage.actor("turn", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));

        assertThat(stage.actor("prune", new JpPrune()).finish().kept()).containsEntry("1", "open in a jp process");
        assertThat(turn.finish()).isEqualTo(JpTurn.DONE);

        assertThat(stage.actor("next-prune", new JpPrune()).finish().removed()).containsExactly("1");
        assertThat(JpTurn.copies(files)).isEmpty();
    }

    @Test
    @Scenario("jp: a turn starts after the scan")
    void aTurnThatStartsAfterTheScanKeepsItsConversation(Stage stage) throws IOException {
        watch(stage);
        var prune = stage.actor("prune", new JpPrune()).runUntil(AFTER_THE_SCAN);
        var turn = stage.actor("turn", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));

        assertThat(prune.finish().kept()).containsEntry("1", "open in a jp process");
        assertThat(turn.finish()).isEqualTo(JpTurn.DONE);
    }

    @Test
    @Scenario("jp: the expiry is cleared after the scan")
    void anExpiryClearedAfterTheScanKeepsTheConversation(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        var prune = stage.actor("prune", new JpPrune()).runUntil(AFTER_THE_SCAN);

        stage.actor("turn", JpTurn.CLEARS_THE_EXPIRY).runToExit();

        assertThat(prune.finish().kept()).containsEntry("1", "updated while pruning");
        assertThat(JpTurn.copies(files)).hasSize(2);
    }

    @Test
    void aLockFileThatOneTurnUnlinkedDoesNotHideTheNextTurn(Stage stage) throws IOException {
        watch(stage);
        var first = stage.actor("first", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));
        var prune = stage.actor("prune", new JpPrune()).runUntil(lockExclusive("**/jp-c1.lock"));
        first.runToExit();
        var second = stage.actor("second", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));

        assertThat(prune.finish().kept()).containsEntry("1", "open in a jp process");
        assertThat(second.finish()).isEqualTo(JpTurn.DONE);
    }

    @Test
    void aTurnIsRefusedUntilTheRemovalIsOver(Stage stage) throws IOException {
        watch(stage);
        var prune = stage.actor("prune", new JpPrune()).runUntil(rename("app/.jp/conversations/1-notes"));

        assertThat(stage.actor("turn", JpTurn.WRITES).finish())
                .as("a turn during the removal")
                .isEqualTo(JpTurn.BUSY);
        assertThat(prune.finish().removed()).containsExactly("1");
        assertThat(stage.actor("next-turn", JpTurn.WRITES).finish()).isEqualTo(JpTurn.GONE);
    }

    @Test
    void aKilledPruneLeavesNothingThatJpSeesAndTheNextFinishes(Stage stage) throws IOException {
        JpFiles files = watch(stage);

        stage.actor("prune", new JpPrune()).runUntil(delete("**/metadata.json")).kill();
        assertThat(JpTurn.copies(files)).isEmpty();
        stage.actor("next-prune", new JpPrune()).runToExit();

        assertThat(files.local().resolve("conversations")).isEmptyDirectory();
        assertThat(files.user().resolve("conversations")).isEmptyDirectory();
    }

    @Test
    void aReadOnlyFolderFailsItsConversationWholeAndTheOthersStillGo(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        JpFiles.write(files.local().resolve("conversations/1-notes/read-only/file"), "");
        expired(files.local(), "2");
        var prune = stage.actor("prune", new JpPrune());

        // Permissions do not bind root, so the harness gives the answer that another user would get.
        prune.runUntil(step(Op.ACCESS, "**/read-only")).failNext(IoError.EACCES);
        Prune.Report report = prune.finish();

        assertThat(JpTurn.copies(files))
                .as("a conversation with a read-only folder")
                .hasSize(2);
        assertThat(report.failed().get("1")).contains("read-only", "permission denied");
        assertThat(report.removed()).containsExactly("2");
    }

    /** This is the limit that docs/jp.md states, and not a guarantee. */
    @Test
    @Scenario("jp: the race that its own unlink leaves (a known limit)")
    void aTurnThatLockedAnUnlinkedFileCannotBeSeen(Stage stage) throws IOException {
        watch(stage);
        var first = stage.actor("first", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));
        var second = stage.actor("second", JpTurn.WRITES).runUntil(lockExclusive("**/jp-c1.lock"));
        first.runToExit();
        second.runUntil(pause(JpTurn.THINKING));

        assertThat(stage.actor("prune", new JpPrune()).finish().removed()).containsExactly("1");
        assertThat(second.runToOutcome()).isInstanceOf(Outcome.Threw.class);
    }
}
