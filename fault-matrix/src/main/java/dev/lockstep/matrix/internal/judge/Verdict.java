package dev.lockstep.matrix.internal.judge;

import java.util.Locale;

/** What became of a row. Only {@link #KILLED} passes. */
public enum Verdict {
    KILLED(""),
    SURVIVED("The test does not notice this edit. Strengthen the test, or find the second guard that hides the edit."),
    WRONG_REASON("The failure does not hold the Fails-with text. Fix the test or the patch, or update that line."),
    UNCONFIRMED(
            "The failure may not be the patch's doing. Make the test repeatable, and keep its state inside the project or TMPDIR."),
    STALE("Run `fault-matrix refresh`, or make the edit again and `record` it."),
    UNCOMPILABLE("Fix the patch so that the project builds with it."),
    TIMEOUT("Make the test fail instead of hanging, or raise `timeout` in the configuration."),
    NOT_RUN("Every row's test must pass without its patch before any row runs.");

    private final String advice;

    Verdict(String advice) {
        this.advice = advice;
    }

    public String advice() {
        return advice;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
