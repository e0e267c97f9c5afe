package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Guard;
import java.time.Duration;

/** Hears from a search while it runs. */
public interface Progress {
    default Duration interval() {
        return Duration.ofSeconds(5);
    }

    /** Is called once in each interval. */
    void searching(long schedules, Duration elapsed, boolean withFaults);

    /** Every schedule with at most so many preemptions has been covered, while the whole search goes on. */
    default void finished(int preemptions) {}

    /** Is called when a gap is first met. */
    void met(Gap gap);

    /** The search takes one job where it was given more. */
    default void alone(String reason) {}

    /** The search has passed, and is made again without a guard. */
    default void weakening(Guard guard, int number, int count) {}

    /** The search starts again, with its JVM actors traced. */
    default void tracing(String reason) {}
}
