package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Gap;
import java.time.Duration;

/** Hears from a search while it runs. */
public interface Progress {
    /** Is called every few seconds. */
    void searching(long schedules, Duration elapsed, boolean withFaults);

    /** Is called when a gap is first met. */
    void met(Gap gap);

    /** The search starts again, with its JVM actors traced. */
    default void tracing(String reason) {}
}
