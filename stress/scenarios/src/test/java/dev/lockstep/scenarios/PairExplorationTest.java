package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Lockstep;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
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
}
