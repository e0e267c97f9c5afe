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
    /** A JVM actor slept or read a clock, and could not be traced. */
    REAL_TIME,
    /** A JVM took other steps in its first schedule than once its libraries had filled their caches. */
    WARM_CACHES,
    /** A library has a shutdown hook, which runs only when a warm JVM ends. */
    LIBRARY_HOOKS,
    /** A retry loop was taken to have stopped counting. */
    LONG_LOOPS
}
