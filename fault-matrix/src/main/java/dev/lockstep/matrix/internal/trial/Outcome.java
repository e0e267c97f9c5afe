package dev.lockstep.matrix.internal.trial;

import java.io.Serializable;
import java.time.Duration;

/**
 * How one run of one test ended.
 *
 * @param evidence the part of the text in which a row's Fails-with counts
 * @param modelled the test's note that it ran against a stand-in, or empty
 * @param patchUnread whether it is certain that nothing read the patched files
 */
public record Outcome(Kind kind, String text, String evidence, String modelled, boolean patchUnread)
        implements Serializable {
    static final String CUT = "[earlier output left out]\n";

    public enum Kind {
        PASSED,
        FAILED,
        SKIPPED,
        MISSING,
        CRASHED,
        UNCOMPILABLE,
        TIMED_OUT
    }

    public Outcome(Kind kind, String text) {
        this(kind, text, "");
    }

    public Outcome(Kind kind, String text, String modelled) {
        this(kind, text, text, modelled, false);
    }

    public boolean isCut() {
        return text.startsWith(CUT);
    }

    public Outcome withEvidence(String counted) {
        return new Outcome(kind, text, counted, modelled, patchUnread);
    }

    Outcome withPatchUnread() {
        return new Outcome(kind, text, evidence, modelled, true);
    }

    public static Outcome timedOut(String what, Duration limit) {
        String seconds = Double.toString(limit.toMillis() / 1000.0).replaceFirst("\\.0$", "");
        return new Outcome(Kind.TIMED_OUT, what + " did not end in " + seconds + " s");
    }
}
