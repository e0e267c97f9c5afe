package dev.lockstep.scenarios;

import static dev.lockstep.sessions.fixtures.JpFiles.session;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.State;
import dev.lockstep.scenarios.support.JpExit;
import dev.lockstep.scenarios.support.JpPrune;
import dev.lockstep.scenarios.support.JpTurn;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("stress")
@ExtendWith(Lockstep.class)
class JpExplorationTest {
    private static Exploration explore(String name) {
        return Exploration.named(name)
                .actor("prune", new JpPrune())
                .afterEachStep("jp sees no half conversation", JpTurn::seesOnlyWholeCopies)
                .throughEveryStateOfEach("**/conversations/*");
    }

    @ParameterizedTest
    @EnumSource
    void noOrderTakesAConversationFromATurn(JpTurn turn) {
        // Each copy that such a turn changes multiplies the orders.
        boolean changesCopies = turn == JpTurn.RETITLES || turn == JpTurn.CLEARS_THE_EXPIRY;
        int copies = changesCopies && !Exploration.isDeep() ? 1 : 2;
        String action = turn.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        explore("jp prune against a turn that " + action + (copies == 1 ? " (one copy)" : " (two copies)"))
                .setup(root -> JpTurn.withExpiredCopies(root, copies))
                .actor("turn", turn)
                .atEnd("the turn and the report agree with the disk", state -> agreeWithTheDisk(turn, copies, state))
                .verify();
    }

    private static void agreeWithTheDisk(JpTurn turn, int copies, State state) throws IOException {
        assertThat(state.outcome("turn")).as("the turn's end").isInstanceOf(Outcome.Returned.class);
        assertThat(state.result("turn", String.class)).isNotEqualTo(JpTurn.INTERRUPTED);
        boolean removed = !state.result("prune", Prune.Report.class).removed().isEmpty();
        boolean ran = state.result("turn", String.class).equals(JpTurn.DONE);
        assertThat(JpTurn.copies(new JpFiles(state.root()))).as("copies left").hasSize(removed ? 0 : copies);
        if (!ran) {
            assertThat(removed).as("a turn is refused only for a removal").isTrue();
        } else if (turn == JpTurn.CLEARS_THE_EXPIRY || turn == JpTurn.ACTIVATES) {
            assertThat(removed).as("removed although the turn saved it").isFalse();
        }
    }

    @Test
    void theUnlinkThatEndsOneTurnNeverCostsTheNextItsConversation() {
        exploreALateUnlink("two turns in a row", JpTurn.WRITES, JpTurn.WRITES);
    }

    @Test
    void theUnlinkByAJpThatExitsNeverCostsTheNextTurnItsConversation() {
        exploreALateUnlink("an exit and then a turn", new JpExit(), JpTurn.CLEARS_THE_EXPIRY);
    }

    /** Such a turn runs although prune holds a lock, and may miss the folder for a moment: see docs/jp.md. */
    private static void exploreALateUnlink(String name, Program<?> unlinker, JpTurn turn) {
        int copies = Exploration.isDeep() ? 2 : 1;
        explore("jp prune against " + name)
                .setup(root -> JpTurn.withExpiredCopies(root, copies))
                .actor("jp", turn.after(unlinker))
                .atEnd("a conversation that a turn needed is still there", state -> {
                    Prune.Report report = state.result("prune", Prune.Report.class);
                    boolean removed = !report.removed().isEmpty();
                    String result = state.result("jp", String.class);
                    boolean saved = turn == JpTurn.CLEARS_THE_EXPIRY && result.equals(JpTurn.DONE);
                    assertThat(removed && (saved || result.equals(JpTurn.INTERRUPTED)))
                            .as("removed under a running turn")
                            .isFalse();
                    assertThat(report.failed()).isEmpty();
                    assertThat(JpTurn.copies(new JpFiles(state.root())))
                            .as("copies left")
                            .hasSize(removed ? 0 : copies);
                })
                .verify();
    }

    @Test
    void theNextPruneFinishesWhateverHappenedToTheLast() {
        explore("faults in jp prune")
                .setup(root -> JpTurn.withExpiredCopies(root, 2))
                .killAtEachStep("prune")
                .errorAtEachStep("prune", IoError.EIO)
                .atEnd("a fault surfaces as an IOException", JpExplorationTest::throwsOnlyIoExceptions)
                .recovery("next-prune", new JpPrune(), JpExplorationTest::leavesNoConversation)
                .verify();
    }

    @Test
    void noErrorMakesAnActiveConversationLookIdle() {
        explore("errors in jp prune beside an active conversation")
                .setup(root -> session(JpTurn.withExpiredCopies(root, 2).user(), "terminal", 1))
                .errorAtEachStep("prune", IoError.EACCES)
                .atEnd("a fault surfaces as an IOException", JpExplorationTest::throwsOnlyIoExceptions)
                .atEnd(
                        "it stays",
                        state -> assertThat(JpTurn.copies(new JpFiles(state.root())))
                                .hasSize(2))
                .verify();
    }

    private static void throwsOnlyIoExceptions(State state) {
        if (state.outcome("prune") instanceof Outcome.Threw threw) {
            assertThat(state.faulted("prune"))
                    .as("threw %s with no fault", threw.exception())
                    .isTrue();
            assertThat(threw.exception()).isInstanceOf(IOException.class);
        }
    }

    @Test
    void theNextPruneFinishesAfterAPowerCut() {
        explore("power cuts in jp prune")
                .setup(root -> JpTurn.withExpiredCopies(root, 2))
                .powerLoss(PowerLoss.POSIX)
                .recovery("next-prune", new JpPrune(), JpExplorationTest::leavesNoConversation)
                .verify();
    }

    @Test
    void aConversationThatWasPutBackStaysAfterAPowerCut() {
        explore("power cuts in a jp prune that puts a conversation back")
                .setup(root -> {
                    Path user = JpTurn.withExpiredCopies(root, 1).user();
                    session(user, "terminal", 1);
                    Files.move(user.resolve("conversations/1-notes"), user.resolve("conversations/.aside-1"));
                })
                .powerLoss(PowerLoss.POSIX)
                .atEnd(
                        "jp sees it once prune has ended",
                        state -> assertThat(state.faulted("prune")
                                        || Files.exists(
                                                new JpFiles(state.root()).user().resolve("conversations/1")))
                                .isTrue())
                .verify();
    }

    private static void leavesNoConversation(State state) throws IOException {
        JpFiles files = new JpFiles(state.root());
        assertThat(files.local().resolve("conversations")).isEmptyDirectory();
        assertThat(files.user().resolve("conversations")).isEmptyDirectory();
    }
}
