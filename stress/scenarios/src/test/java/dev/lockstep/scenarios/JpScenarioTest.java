package dev.lockstep.scenarios;

import static dev.lockstep.harness.StepMatcher.anyStep;
import static dev.lockstep.harness.StepMatcher.delete;
import static dev.lockstep.harness.StepMatcher.lockExclusive;
import static dev.lockstep.harness.StepMatcher.pause;
import static dev.lockstep.harness.StepMatcher.rename;
import static dev.lockstep.harness.StepMatcher.step;
import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Actor;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Scenario;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.StepMatcher;
import dev.lockstep.scenarios.support.JpPrune;
import dev.lockstep.scenarios.support.JpTurn;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("stress")
@ExtendWith(Lockstep.class)
class JpScenarioTest {
    private static final StepMatcher AFTER_THE_SCAN = anyStep("**/jp-c1.lock");
    private static final StepMatcher FIRST_RENAME = rename("app/.jp/conversations/1-notes");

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

    /** Stops prune at a step, holding a lock whose file the last turn has only now unlinked. */
    private static Actor<Prune.Report> pruneWithABrokenLock(Stage stage, StepMatcher at) {
        var first = stage.actor("first", JpTurn.WRITES).runUntil(delete("**/jp-c1.lock"));
        var prune = stage.actor("prune", new JpPrune()).runUntil(at);
        first.runToExit();
        return prune;
    }

    @Test
    @Scenario("jp: the last turn unlinks the lock that prune holds")
    void aConversationIsPutBackIfTheLockBrokeJustBeforeTheRename(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        var prune = pruneWithABrokenLock(stage, FIRST_RENAME);
        var second = stage.actor("second", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));

        Prune.Report report = prune.finish();

        assertThat(second.finish()).as("the turn that got in").isEqualTo(JpTurn.DONE);
        assertThat(report.kept()).containsEntry("1", "open in a jp process");
        assertThat(JpTurn.copies(files)).hasSize(2);
    }

    @Test
    void aConversationIsNotEvenMovedIfTheLockBrokeEarlier(Stage stage) throws IOException {
        watch(stage);

        pruneWithABrokenLock(stage, step(Op.LIST, "**/1-notes")).runToExit();

        assertThat(stage.trace().steps()).as("renames under a broken lock").noneMatch(step -> step.op() == Op.RENAME);
    }

    @Test
    void aKillBeforeThePuttingBackLosesNothing(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        var prune = pruneWithABrokenLock(stage, FIRST_RENAME);
        stage.actor("second", JpTurn.CLEARS_THE_EXPIRY).runToExit();
        prune.runThrough(rename(".local/**/1-notes"));
        prune.kill();

        stage.actor("next-prune", new JpPrune()).runToExit();

        assertThat(List.of(files.local(), files.user()))
                .as("stores with the conversation that a turn saved")
                .allMatch(store -> Files.exists(store.resolve("conversations/1/events.json")));
    }

    /** This is a limit that docs/jp.md states, and not a guarantee. */
    @Test
    void aTurnThatGotInMayMissItsFolderForAMoment(Stage stage) throws IOException {
        JpFiles files = watch(stage);
        var prune = pruneWithABrokenLock(stage, FIRST_RENAME);
        var second = stage.actor("second", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));
        prune.step();

        assertThat(second.finish()).isEqualTo(JpTurn.INTERRUPTED);
        prune.runToExit();
        assertThat(JpTurn.copies(files)).hasSize(2);
    }

    @Test
    void aTurnIsRefusedUntilTheRemovalIsOver(Stage stage) throws IOException {
        watch(stage);
        var prune = stage.actor("prune", new JpPrune()).runUntil(FIRST_RENAME);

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

    /** This is a limit that docs/jp.md states, and not a guarantee. */
    @Test
    @Scenario("jp: the race that its own unlink leaves (a known limit)")
    void aTurnThatLockedAnUnlinkedFileCannotBeSeen(Stage stage) throws IOException {
        watch(stage);
        var first = stage.actor("first", JpTurn.WRITES).runUntil(pause(JpTurn.THINKING));
        var second = stage.actor("second", JpTurn.WRITES).runUntil(lockExclusive("**/jp-c1.lock"));
        first.runToExit();
        second.runUntil(pause(JpTurn.THINKING));

        assertThat(stage.actor("prune", new JpPrune()).finish().removed()).containsExactly("1");
        assertThat(second.finish()).isEqualTo(JpTurn.INTERRUPTED);
    }
}
