package dev.lockstep.harness.internal.driver;

/** What a run has met that is modelled only so far, and that a pass therefore names among its bounds. */
public enum Modelled {
    STALLS,
    THREADS,
    MAPS,
    /** Someone looked at times that two actors had set, which never tie here. */
    DISTINCT_TIMES,
    /** An end invariant read the list of steps. */
    STEP_ORDER,
    /** Each process had one id, the same in every schedule. */
    FIXED_IDS,
    /** A retry loop was taken to have stopped counting. */
    LONG_LOOPS
}
