package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;

/** Chooses what happens next, over one schedule or many. It never sees a process. */
public interface Strategy {
    /** Prepares the next schedule, or returns false if none is left. */
    boolean nextSchedule();

    /** Returns a choice for one of the tasks on offer, of which there is at least one. */
    Choice choose(Offer offer);

    /** Learns what the choice did. */
    void took(Event event);
}
