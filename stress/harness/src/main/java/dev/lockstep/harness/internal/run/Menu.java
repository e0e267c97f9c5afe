package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.trace.Move;
import java.util.List;

/** Says what may happen to a task at its next step. */
@FunctionalInterface
public interface Menu {
    Menu STEPS_ONLY = (run, task) -> List.of(Move.STEP);

    List<Move> movesOf(Run run, int task);
}
