package dev.lockstep.harness;

import java.nio.file.Path;
import java.util.Optional;

/** What an {@link Invariant} looks at. Every actor is stopped meanwhile. */
public interface State {
    /** Returns the shared directory, on the default file system. */
    Path root();

    /** Returns a directory beside the root that is not watched, and starts empty in each schedule. */
    Path out();

    /** Returns the steps and notes so far. */
    Trace trace();

    /** Returns the step just taken, if any has been. */
    Optional<Step> lastStep();

    /** Returns how an actor ended. Asking makes the invariant responsible for judging an exception that it threw. */
    Outcome outcome(String actor);

    /** Returns what an actor's program returned, and fails if it did not return. */
    <T> T result(String actor, Class<T> type);

    /** Returns whether the harness has killed this actor, by a power cut too, or made one of its steps fail. */
    boolean faulted(String actor);

    /** Returns whether the power has been cut, so that the root holds only what the disk kept. */
    default boolean powerWasCut() {
        return false;
    }
}
