package dev.lockstep.harness.internal.driver;

/** An actor crashed or hung. The harness adds its name, last step and standard error to the message. */
public final class ActorFailure extends RuntimeException {
    /** Takes what happened, worded to follow the actor's name: "crashed with exit code 3". */
    public ActorFailure(String whatHappened) {
        super(whatHappened);
    }
}
