package dev.lockstep.harness;

import dev.lockstep.harness.internal.driver.Driver;

/**
 * What an actor runs, and in what kind of process. One stage or exploration can mix kinds.
 *
 * @param <T> the actor's result: a program's value, or {@link Outcome.Exited} for a command
 */
@SuppressWarnings("UnusedTypeParameter") // It gives Actor.finish its type.
public final class Role<T> {
    private final Driver driver;

    private Role(Driver driver) {
        this.driver = driver;
    }

    /** For the factories of this package. */
    static <T> Role<T> drivenBy(Driver driver) {
        return new Role<>(driver);
    }

    Driver driver() {
        return driver;
    }
}
