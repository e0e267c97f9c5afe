package dev.lockstep.harness.internal.driver;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The real time at which a schedule is given up, unless it is called off before. */
public record Deadline(long since, Duration length, BooleanSupplier calledOff) {
    public static final Deadline NONE = in(Duration.ofDays(10_000));

    /** It is an {@code Error} because the explorer takes a check's exception for a finding. */
    public static final class Passed extends Error {
        private Passed() {
            super(null, null, false, false);
        }
    }

    public static Deadline in(Duration length) {
        return new Deadline(System.nanoTime(), length, () -> false);
    }

    public void check() {
        if (System.nanoTime() - since > length.toNanos() || calledOff.getAsBoolean()) {
            throw new Passed();
        }
    }
}
