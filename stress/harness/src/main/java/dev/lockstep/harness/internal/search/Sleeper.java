package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import java.util.List;

/**
 * A choice that was already tried from an earlier point, with the steps that it then led to. Taking it now gives
 * nothing new until some step in between conflicts with one of them.
 *
 * @param since how many steps the run that tried it shares with the later ones
 * @param firstConflict the index of the first of the steps that has met a conflict, or their number if none has
 */
record Sleeper(Choice choice, int since, List<Footprint> steps, int firstConflict) {
    Sleeper(Choice choice, int since, List<Footprint> steps) {
        this(choice, since, steps, steps.size());
    }

    boolean isAsleep() {
        return firstConflict == steps.size();
    }

    Sleeper after(Footprint other) {
        for (int index = 0; index < firstConflict; index++) {
            if (steps.get(index).mayConflictWith(other, since)) {
                return new Sleeper(choice, since, steps, index);
            }
        }
        return this;
    }
}
