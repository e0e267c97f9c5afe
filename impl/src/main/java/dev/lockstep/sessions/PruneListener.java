package dev.lockstep.sessions;

/** Follows a prune, on the thread that runs it. */
public interface PruneListener {
    /** Another prune has the store, and this one is about to wait for it. */
    default void waiting() {}

    /** The plan has read one more entry of the root. */
    default void scanned(int done, int total) {}

    /** One more candidate has been removed or kept. */
    default void decided(int done, int total) {}

    /** Return true to stop between two sessions. The report then covers what was done. */
    default boolean isCancelled() {
        return false;
    }
}
