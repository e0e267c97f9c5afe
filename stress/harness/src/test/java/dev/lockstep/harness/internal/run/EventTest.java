package dev.lockstep.harness.internal.run;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.BitSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a message about nondeterminism says. */
class EventTest {
    private static Event event(String path, long signature, long enabled) {
        return new Event(
                Choice.step(0),
                new Step(3, "a", Op.STAT, path, "", "ok", false, false),
                signature,
                0,
                Footprint.NONE,
                BitSet.valueOf(new long[] {enabled}),
                new Event.Timing("a", 0, 0, false, false, false, Event.Timing.BUSY),
                Said.NOTHING);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "y | 2 | 3 | did stat y (ok), where it first did stat x (ok)",
                "x | 2 | 3 | did stat x both times, but that name was new in one run",
                "x | 1 | 2 | after which it had ended or blocked, where it first went on",
                "x | 1 | 7 | after which 3 strands could move, and the first time 2"
            })
    void itShowsWhatDiffered(String path, long signature, long enabled, String words) {
        assertThatThrownBy(() -> event(path, signature, enabled).checkRepeats(event("x", 1, 3)))
                .hasMessageContaining(words);
    }
}
