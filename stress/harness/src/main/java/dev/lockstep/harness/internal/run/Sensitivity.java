package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.footprint.Footprint;

/** Names the steps before which a stall may matter. A search watches such a subject once it has seen that it does. */
public final class Sensitivity {
    /** Is watched with the first of them, and then time passes only in an order that is explored. */
    public static final long ANY = Pace.ELAPSED;

    /** Is watched once a sleeper has been refused after a stall, so that a shorter stall would have left it room. */
    public static final long TO_WHAT_IS_LEFT = Footprint.key(ANY, "left");

    private Sensitivity() {}

    static long subject(int actor, long shape) {
        return Footprint.key(Footprint.key(ANY, actor), shape);
    }

    /** Is watched if no two steps of the actor may be taken for independent. */
    public static long ofThreads(int actor) {
        return Kinship.memoryOf(actor);
    }
}
