package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Guard;
import org.jspecify.annotations.Nullable;

/**
 * How a trace shows one step. All but the strand and the verb may be empty.
 *
 * @param verb is truer than the step's operation, which has to keep its meaning for matchers
 * @param data the start of what it read or wrote, in quotes
 * @param source the file and line that took it
 * @param guard the one that the step has, even if it was turned off
 */
public record Caption(
        String strand,
        String verb,
        String data,
        String program,
        String source,
        @Nullable Guard guard) {
    /** Opens a file that exists, and empties it. */
    public static final String EMPTIES = "open+truncate";

    public String text(Step step) {
        return verb + step.text().substring(step.op().toString().length());
    }
}
