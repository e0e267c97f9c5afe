package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.trace.Move;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The steps that look at a file again, and find it as their actor last saw it. A cache that goes by a file's age leaves
 * such steps out after a stall, or in another order, and loses nothing by that. In an order in which the file has changed, they are no rereads.
 */
public final class Rereads {
    private static final Set<Op> LOOKS = EnumSet.of(Op.OPEN, Op.STAT, Op.ACCESS, Op.READ, Op.LIST, Op.READLINK);

    private Rereads() {}

    /** Returns the indexes of those events. */
    public static BitSet among(List<Event> events) {
        BitSet rereads = new BitSet();
        Map<Long, Long> lastSeen = new HashMap<>();
        for (int index = 0; index < events.size(); index++) {
            Event event = events.get(index);
            Step step = event.step();
            if (LOOKS.contains(step.op())
                    && !step.changedDisk()
                    && !event.choice().move().equals(Move.RETRY)) {
                Long before = lastSeen.put(event.timing().subject(), event.trait());
                rereads.set(index, before != null && before == event.trait());
            }
        }
        return rereads;
    }
}
