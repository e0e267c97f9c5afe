package dev.lockstep.harness.internal.trace;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A line in a trace about time, a loop or a power cut.
 *
 * @param afterStep the number of the step that it follows, or 0
 * @param hides how many of the actor's steps up to that one it stands for
 */
public record Remark(String actor, String text, int afterStep, int hides) {
    public static final String LOST = "lost in the cut";
    public static final String CUT = "then the power is cut";

    /** A length of time, as a trace or a finding gives it. */
    public static String words(long nanos) {
        BigDecimal seconds = BigDecimal.valueOf(nanos, 9).round(new MathContext(3));
        return seconds.stripTrailingZeros().toPlainString() + " s";
    }
}
