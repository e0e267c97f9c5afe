package dev.lockstep.harness;

import java.io.Serializable;

/**
 * The code of an actor that has no result. In all else it is a {@link Program}.
 *
 * <p>Where both are accepted, the compiler takes a lambda for a program if it could be one by its form alone. So a
 * single call of a {@code void} method needs braces: {@code context -> { Files.delete(context.root()); }}.
 */
@FunctionalInterface
public interface Procedure extends Serializable {
    /** Does the actor's work. Only what goes through the context is stepped. */
    void runWithoutResult(Context context) throws Exception;
}
