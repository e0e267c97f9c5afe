package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.List;

/**
 * An actor whose next steps were already tried from an earlier point. Running them now gives nothing new until some
 * step in between conflicts with one of them.
 *
 * @param firstConflict the index of the first of the steps that has met a conflict, or their number if none has
 */
record Sleeper(int actor, List<Footprint> steps, int firstConflict) {
    Sleeper(int actor, List<Footprint> steps) {
        this(actor, steps, steps.size());
    }

    boolean isAsleep() {
        return firstConflict == steps.size();
    }

    Sleeper after(Footprint other) {
        for (int index = 0; index < firstConflict; index++) {
            if (steps.get(index).conflictsWith(other)) {
                return new Sleeper(actor, steps, index);
            }
        }
        return this;
    }
}
