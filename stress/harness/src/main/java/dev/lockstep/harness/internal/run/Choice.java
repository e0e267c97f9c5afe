package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.trace.Move;

/**
 * One branch of the tree of schedules.
 *
 * @param task the index of what moves. Each strand of an actor is one task, so tasks appear during a run.
 */
public record Choice(int task, Move move) {
    public static Choice step(int task) {
        return new Choice(task, Move.STEP);
    }
}
