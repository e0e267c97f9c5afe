package dev.lockstep.harness;

import org.jspecify.annotations.Nullable;

/**
 * The code of an actor: a lambda or a record. It is serialized and runs in another JVM, so it shares no memory with
 * the test. Code with no result can be a {@link Procedure}.
 *
 * @param <T> the result, which must be serializable or null
 */
@FunctionalInterface
public interface Program<T> extends Procedure {
    /** Does the actor's work. Only what goes through the context is stepped. */
    @Nullable
    T run(Context context) throws Exception;

    /** Being a procedure makes a program the more specific overload, so a lambda that could be either keeps its value. */
    @Override
    default void runWithoutResult(Context context) throws Exception {
        run(context);
    }
}
