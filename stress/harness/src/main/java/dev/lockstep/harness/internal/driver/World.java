package dev.lockstep.harness.internal.driver;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** What all that runs in one schedule shares, apart from the root. */
public record World(Outside outside, Lives lives, VirtualClock clock, Deadline deadline) implements AutoCloseable {
    public static final String CLOCK = "clock";

    /** Makes a file beside the root, by which it watches the kernel's clock. */
    public static World around(Path root, VirtualClock.Origin origin, Deadline deadline) {
        return new World(
                new Outside(requireNonNull(root.getParent())),
                new Lives(),
                new VirtualClock(new FileClock(root.resolveSibling(CLOCK)), origin),
                deadline);
    }

    @Override
    public void close() {
        clock.close();
    }
}
