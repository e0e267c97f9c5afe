package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.trace.Move;
import java.util.List;

/** The places between two steps at which a kill leaves something different. */
public final class Kills {
    private Kills() {}

    /** A kill can come before or after what the actor has said since its last step. */
    public static List<Move> before(Run run, int task) {
        Member member = run.members.get(run.actorOf(task));
        if (!run.dialect.has(Dialect.Option.OUTSIDE)
                && run.world.outside().changes().anyBy(member.name)) {
            // A change to a file cannot be taken back, so it has to be a step.
            run.wishes.options.add(Dialect.Option.OUTSIDE);
            return List.of(Move.KILL);
        }
        return member.notesSinceStep > 0 || !member.process.printedSinceStep().isEmpty()
                ? List.of(Move.KILL, Move.EARLY_KILL)
                : List.of(Move.KILL);
    }
}
