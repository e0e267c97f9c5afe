package dev.lockstep.harness;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The code of an actor: a lambda or a record. It is serialized and runs in another JVM, so it shares no memory with
 * the test.
 *
 * @param <T> the result, which must be serializable or null
 */
@FunctionalInterface
public interface Program<T> extends Serializable {
    /** Does the actor's work. Only what goes through the context is stepped. */
    @Nullable
    T run(Context context) throws Exception;
}
