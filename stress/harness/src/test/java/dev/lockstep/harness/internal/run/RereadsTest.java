package dev.lockstep.harness.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class RereadsTest {
    private static Event event(Op op, long file, long found) {
        var step = new Step(1, "a", op, "file" + file, "", "ok", op == Op.WRITE, false);
        var timing = new Event.Timing("a", 0, Footprint.key(file, op.name()), false, false, false, Event.Timing.BUSY);
        return new Event(Choice.step(0), step, 0, found, Footprint.NONE, new BitSet(), timing, Said.NOTHING);
    }

    @Test
    void onlyALookThatFindsTheFileAsItWasLastSeenIsOne() {
        List<Event> events = List.of(
                event(Op.READ, 1, 10),
                event(Op.READ, 2, 10),
                event(Op.READ, 1, 10),
                event(Op.READ, 1, 11),
                event(Op.READ, 1, 10),
                event(Op.WRITE, 1, 10),
                event(Op.WRITE, 1, 10));

        assertThat(Rereads.among(events).stream()).as("the rereads").containsExactly(2);
    }
}
