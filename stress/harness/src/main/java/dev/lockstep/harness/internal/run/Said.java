package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.footprint.Footprint;

/**
 * What an actor has left for a check in one step, apart from the root.
 *
 * @param words hashes its output, its notes and how it ended. It is zero if there was none.
 * @param elsewhere whether it changed a file outside the root
 */
public record Said(long words, boolean ended, boolean elsewhere) {
    public static final Said NOTHING = new Said(0, false, false);

    Said and(Said later) {
        return new Said(
                later.words == 0 ? words : Footprint.key(words, later.words),
                ended || later.ended,
                elsewhere || later.elsewhere);
    }
}
