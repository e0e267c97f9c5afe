package dev.lockstep.harness.internal.footprint;

import java.util.List;

/** Which states on the way an invariant that looks after each step is sure to meet. */
public sealed interface StatesToMeet {
    /** Only those that the explored orders happen to pass through. */
    record Some() implements StatesToMeet {}

    record All() implements StatesToMeet {}

    /**
     * Every state of each directory that matches, though not in every combination with the others.
     *
     * @param ignoring globs of the files in them that the invariant does not look at
     */
    record OfEach(String glob, List<String> ignoring) implements StatesToMeet {}
}
