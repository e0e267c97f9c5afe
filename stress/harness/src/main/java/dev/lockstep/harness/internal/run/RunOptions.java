package dev.lockstep.harness.internal.run;

import java.time.Duration;

/**
 * How the actors of a run are started.
 *
 * @param cold whether each JVM actor gets a new JVM
 * @param mayTrace whether a search may start again with its JVM actors traced
 * @param patience how long an actor may take between two steps
 */
public record RunOptions(boolean cold, boolean realKills, boolean mayTrace, Duration patience) {
    public static Duration defaultPatience() {
        String seconds = System.getProperty("lockstep.patience", "30").strip();
        if (!seconds.matches("[1-9][0-9]{0,6}")) {
            throw new IllegalArgumentException(
                    "lockstep.patience must be a number of seconds, not \"" + seconds + "\"");
        }
        return Duration.ofSeconds(Long.parseLong(seconds));
    }
}
