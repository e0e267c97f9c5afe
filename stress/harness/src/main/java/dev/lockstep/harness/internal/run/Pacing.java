package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Modelled;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What a run has shown of time and threads.
 *
 * @param realTimers the actors that go by the real time, which no stall moves
 * @param timelyStarters the actors that read a clock or set a timer before their first step
 * @param heldUp the actor that was held up longest while it could move
 */
public record Pacing(
        Set<Modelled> modelled,
        Wishes wishes,
        List<String> realTimers,
        List<String> timelyStarters,
        String heldUp,
        Duration heldUpFor) {}
