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
        @Nullable String couldNotRun) {
    public boolean succeeded() {
        return outcome instanceof Outcome.Returned || (outcome instanceof Outcome.Exited exited && exited.code() == 0);
    }

    public static String words(Outcome outcome) {
        if (outcome instanceof Outcome.Exited exited) {
            return "exit " + exited.code();
        } else if (outcome instanceof Outcome.Threw threw) {
            return "threw " + threw.exception().getClass().getSimpleName();
        } else if (outcome instanceof Outcome.Returned) {
            return "returned";
        }
        return outcome instanceof Outcome.Killed ? "killed" : "unfinished";
    }
}
