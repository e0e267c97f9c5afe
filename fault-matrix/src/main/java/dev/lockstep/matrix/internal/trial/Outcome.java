package dev.lockstep.matrix.internal.trial;

import java.io.Serializable;
import java.time.Duration;

/** How one run of one test ended. {@code modelled} is the test's note that it ran against a stand-in, or empty. */
public record Outcome(Kind kind, String text, String modelled) implements Serializable {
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

    public static Outcome timedOut(String what, Duration limit) {
        String seconds = Double.toString(limit.toMillis() / 1000.0).replaceFirst("\\.0$", "");
        return new Outcome(Kind.TIMED_OUT, what + " did not end in " + seconds + " s");
    }
}
