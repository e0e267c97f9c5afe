package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static dev.lockstep.scenarios.support.Use.Kind.READ_REHYDRATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
import dev.lockstep.scenarios.support.Stores;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Prune against one other process, in every order. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class PairExplorationTest {
    @Test
    void noOrderWithAnAppendBreaksAGuarantee() {
        Races.pairAtThisDepth("append").verify();
    }

    @Test
    void noOrderWithARenameBreaksAGuarantee() {
        Races.pairAtThisDepth("rename").verify();
    }

    @Test
    void noOrderWithAForkBreaksAGuarantee() {
        Races.pairAtThisDepth("fork").verify();
    }

    @Test
    void noOrderWithAChildBreaksAGuarantee() {
        Races.pairAtThisDepth("child").verify();
    }

    @Test
    void noOrderWithACreateWithAParentBreaksAGuarantee() {
        Races.pairAtThisDepth("create-with-parent").verify();
    }

    @Test
    void noOrderWithACallingSessionBreaksAGuarantee() {
        Races.pairAtThisDepth("exec-calling-session-id").verify();
    }

    @Test
    void noOrderWithAResumeBreaksAGuarantee() {
        Races.pairAtThisDepth("resume").verify();
    }

    @Test
    void aDryRunDecidesWhatARealRunWouldAtThatMoment() {
        Races.pairAtThisDepth("dry-run")
                .atEnd("G6: the dry run saw the store before the prune, or after it", state -> {
                    Prune.Report real = state.result("prune", Prune.Report.class);
                    assertThat(real.removed()).containsExactly("old", "parent");
                    assertThat(state.result("dry-run", Prune.Report.class).text())
                            .isIn(real.text(), "removed [], kept [], failed []");
                })
                .verify();
    }

    @Test
    void twoPrunesRemoveEachSessionOnce() {
        Races.pairAtThisDepth("second-prune")
                .atEnd(
                        "G7: each session is reported by one prune",
                        state -> assertThat(Stream.of("prune", "second-prune")
                                        .flatMap(actor -> state.result(actor, Prune.Report.class).removed().stream()))
                                .containsExactly("old", "parent"))
                .verify();
    }

    @Test
    void aRehydratedReadHoldsWhatItRead() {
        Races.against("prune against a rehydrated read", Stores::oldWithParent, Prune.REAL)
                .actor("read", READ_REHYDRATED.of("old"))
                .verify();
    }

    @Test
    void aLongLivedProcessHoldsWhatItCreated() {
        Races.against("prune against a long-lived creator", files -> {}, Prune.REAL)
                .actor("create", CREATE.of("new").aYearAgo())
                .verify();
    }

    @Test
    void aForkBetweenTwoBatchesKeepsItsParent() {
        Races.against("prune in batches of one against fork", Stores::oldWithParent, Prune.REAL.inBatchesOf(1))
                .actor("fork", FORK.of("parent"))
                .verify();
    }

    @Test
    void bothMayRaceToMakeTheLockFiles() {
        Exploration race = Races.against(
                        "prune against append, with no lock files yet", Stores::withoutLockFiles, Prune.REAL)
                .actor("append", APPEND.of("old"));
        (Exploration.isDeep() ? race : race.preemptions(1)).verify();
    }
}
