package dev.lockstep.harness.internal.driver;

/**
 * A step at which one strand of an actor is stopped. A strand is a line of steps, each of which led to the next. It is
 * no thread, since a pool gives the same work to another thread in each run.
 *
 * @param strand its name within the actor, which is empty for the first
 * @param notBefore the virtual time at which the actor got there
 * @param afterSleep whether the actor slept on its way there
 * @param isNew whether the call was not yet pending before the last step
 */
public record Pending(String strand, Operation operation, long notBefore, boolean afterSleep, boolean isNew) {
    public static final String FIRST_STRAND = "";

    /** Its step lets the actor's timers run while its other strands stand still. */
    public static final String TIMER_STRAND = "timer";

    public boolean isTimer() {
        return strand.equals(TIMER_STRAND);
    }
}
