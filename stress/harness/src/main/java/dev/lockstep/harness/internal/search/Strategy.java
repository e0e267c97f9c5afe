package dev.lockstep.harness.internal.search;

/** Chooses who moves, over one schedule or many. */
public interface Strategy {
    /** Prepares the next schedule, or returns false if none is left. */
    boolean nextSchedule();

    /** Returns one of the enabled actors, of which there is at least one. */
    int choose(int enabled);

    /** Learns what the chosen actor's step did. */
    void took(Event event);

    /** Returns the choice that costs no preemption: the same actor if it is a candidate, else the first. */
    static int carryOn(int last, int candidates) {
        return contains(candidates, last) ? last : Integer.numberOfTrailingZeros(candidates);
    }

    static boolean contains(int actors, int actor) {
        return actor >= 0 && (actors & 1 << actor) != 0;
    }
}
