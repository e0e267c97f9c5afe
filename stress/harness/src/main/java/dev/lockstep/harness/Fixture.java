package dev.lockstep.harness;

import java.nio.file.Path;

/** Prepares one schedule of an {@link Exploration}. What it keeps in local variables belongs to that schedule alone. */
@FunctionalInterface
public interface Fixture {
    /** Writes starting files, the same each time, and adds invariants. */
    void prepare(Scene scene) throws Exception;

    /** One schedule, before its actors start. */
    interface Scene {
        /** Returns the shared directory, on the default file system. */
        Path root();

        /** Returns {@link State#out}. */
        Path out();

        /** Checks an invariant after every step of this schedule. */
        Scene afterEachStep(String name, Invariant invariant);

        /** Checks an invariant when every actor of this schedule has ended. */
        Scene atEnd(String name, Invariant invariant);
    }
}
