package dev.lockstep.harness.internal.driver;

import java.io.IOException;

/** Starts one kind of actor. An exploration calls it once for each schedule, always from the same thread. */
@FunctionalInterface
public interface Driver {
    /** Starts the actor. It must touch nothing under the root until it is granted a step. */
    ActorProcess start(Launch launch) throws IOException;
}
