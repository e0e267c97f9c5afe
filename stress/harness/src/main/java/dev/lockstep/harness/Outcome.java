package dev.lockstep.harness;

import org.jspecify.annotations.Nullable;

/** How an actor ended, or that it has not. */
public sealed interface Outcome {
    /** The actor has steps left. */
    record Running() implements Outcome {}

    /**
     * A {@link Program} returned.
     *
     * @param value a copy of what it returned
     */
    record Returned(@Nullable Object value) implements Outcome {}

    /**
     * A {@link Program} threw.
     *
     * @param exception a copy of what it threw
     */
    record Threw(Throwable exception) implements Outcome {}

    /**
     * A command exited.
     *
     * @param code its exit code
     * @param stdout what it wrote to standard output
     * @param stderr what it wrote to standard error
     */
    record Exited(int code, String stdout, String stderr) implements Outcome {}

    /** The harness killed the actor. */
    record Killed() implements Outcome {}
}
