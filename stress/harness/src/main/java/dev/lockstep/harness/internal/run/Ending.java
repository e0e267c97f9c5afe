package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * How an actor left a schedule.
 *
 * @param couldNotRun the shell's complaint, or null if it had none
 */
public record Ending(
        String actor,
        Outcome outcome,
        boolean faulted,
        @Nullable String couldNotRun) {}
