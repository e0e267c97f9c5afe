package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.trace.Cut;
import java.util.Optional;

/** Chooses what happens next, over one schedule or many. It never sees a process. */
public interface Strategy {
    /** Prepares the next schedule, or returns false if none is left. */
    boolean nextSchedule();

    /** Returns a choice for one of the tasks on offer, of which there is at least one. */
    Choice choose(Offer offer);

    /** Returns the cut with which the schedule ends here, if it does. */
    default Optional<Cut> cutAt(Offer offer) {
        return Optional.empty();
    }

    /** Learns what the choice did. */
    void took(Event event);
}
