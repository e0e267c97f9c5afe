package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.util.function.Function;

/** What a tree that outlives its actor adds to the driver's decisions. Any other tree has {@link #NONE}. */
interface Lodger {
    Lodger NONE = new Lodger() {};

    /** Sets the actor going. */
    default void begin(VirtualCalls virtual) {}

    /** Decides on a call, or leaves that to the driver. */
    default Handling plan(Call call, Function<Call, Handling> driver) {
        return driver.apply(call);
    }

    /** Whether the actor has ended, though its tree has not. */
    default boolean hasLeft() {
        return false;
    }

    /** Whether a task waits to be asked again when something has happened. */
    default boolean holdsATask() {
        return false;
    }

    /**
     * Is called at rest, and returns whether it has set a task going.
     *
     * @param stuck whether no call waits and no timer runs
     */
    default boolean stir(boolean stuck) {
        return false;
    }
}
