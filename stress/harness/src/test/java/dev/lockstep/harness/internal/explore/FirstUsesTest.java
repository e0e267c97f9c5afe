package dev.lockstep.harness.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import java.util.List;
import org.junit.jupiter.api.Test;

class FirstUsesTest {
    private static Step step(Op op, String path) {
        return new Step(1, "a", op, path, "", "ok", false, false);
    }

    /** Each try also has a look, which explains why the search began again. */
    private static List<Gap> gapsIfOnlyTheFirstTryHas(Step once) {
        Step always = step(Op.CREATE, "data");
        var uses = new FirstUses();
        uses.watch();
        uses.add(List.of(once, step(Op.STAT, "cache"), always));
        uses.startAgain("a step is missing");
        uses.add(List.of(always));
        return uses.gaps();
    }

    @Test
    void theLateStartOfAProbeIsNoStepOfALibrary() {
        assertThat(gapsIfOnlyTheFirstTryHas(step(Op.PAUSE, Operation.START))).isEmpty();
    }

    @Test
    void anotherPauseIsOne() {
        assertThat(gapsIfOnlyTheFirstTryHas(step(Op.PAUSE, "filling the cache")))
                .singleElement()
                .asString()
                .contains("filling the cache");
    }
}
