package dev.lockstep.sessions;

/** Whether a prune acts on what it decides. */
public enum PruneMode {
    /** Removes. */
    REMOVE,
    /** Makes every check, and changes nothing on disk. */
    DRY_RUN
}
