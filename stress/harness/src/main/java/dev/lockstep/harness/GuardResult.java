package dev.lockstep.harness;

import java.util.Optional;

/**
 * What a search found with one guard turned off.
 *
 * @param guard the call, the path and the actors that use it
 * @param finding is there if the guard was caught. Its schedule turns the guard off too.
 * @param reason why there is no verdict, or empty
 */
public record GuardResult(String guard, Verdict verdict, Optional<Finding> finding, String reason) {
    /** Whether the invariants defend the guard. */
    public enum Verdict {
        /** The search fails without it. */
        CAUGHT,
        /** The search is exhausted without it, so it is either needless or untested. */
        NOT_CAUGHT,
        /** The search did not finish. */
        UNDECIDED
    }
}
