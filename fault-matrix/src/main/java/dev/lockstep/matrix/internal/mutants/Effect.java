package dev.lockstep.matrix.internal.mutants;

/** What running some code may do to files. */
enum Effect {
    LOOK,
    CHANGE,
    SYNC,
    /** Takes or releases a lock on a file. */
    LOCK
}
