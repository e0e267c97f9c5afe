package dev.lockstep.harness;

import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.jvm.JvmDriver;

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

    /** Runs a program in a warm JVM. Its exit closes its files and keeps the JVM for another actor. */
    public static <T> Role<T> of(Program<T> program) {
        return new Role<>(new JvmDriver(program, false));
    }

    /** Runs code with no result in a warm JVM. */
    public static Role<Void> of(Procedure procedure) {
        return of(returningNull(procedure));
    }

    /** Runs a program in a JVM of its own, which really exits and leaves its files for the system to close. */
    public static <T> Role<T> inFreshJvm(Program<T> program) {
        return new Role<>(new JvmDriver(program, true));
    }

    /** Runs code with no result in a JVM of its own. */
    public static Role<Void> inFreshJvm(Procedure procedure) {
        return inFreshJvm(returningNull(procedure));
    }

    private static Program<Void> returningNull(Procedure procedure) {
        return context -> {
            procedure.runWithoutResult(context);
            return null;
        };
    }

    /** For the factories of this package. */
    static <T> Role<T> drivenBy(Driver driver) {
        return new Role<>(driver);
    }

    Driver driver() {
        return driver;
    }
}
