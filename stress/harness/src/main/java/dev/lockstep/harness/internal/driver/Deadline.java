package dev.lockstep.harness.internal.driver;

import java.time.Duration;

/** The real time at which a schedule is given up. */
public record Deadline(long since, Duration length) {
    public static final Deadline NONE = in(Duration.ofDays(10_000));

    /** It is an {@code Error} because the explorer takes a check's exception for a finding. */
    public static final class Passed extends Error {
        private Passed() {
            super(null, null, false, false);
        }
    }

    public static Deadline in(Duration length) {
        return new Deadline(System.nanoTime(), length);
    }

    public void check() {
        if (System.nanoTime() - since > length.toNanos()) {
            throw new Passed();
        }
    }
}
