package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.CallErrors;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Kills;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.List;
import java.util.stream.Stream;

/** The menus that hold faults. */
final class Faults {
    private Faults() {}

    /** Until one has happened, each fault of the plan at each step that it fits. */
    static Menu anywhere(Plan plan) {
        List<String> actors = plan.actorNames();
        return (run, task) -> {
            List<Move> planned = plan.faults().getOrDefault(actors.get(run.actorOf(task)), List.of());
            return run.hadFault() || planned.isEmpty()
                    ? List.of(Move.STEP)
                    : Stream.concat(
                                    Stream.of(Move.STEP),
                                    fitting(planned, run, task).flatMap(fault -> kindsOf(fault, run, task)))
                            .toList();
        };
    }

    /** The fault of an attempt, at the same step of its actor, wherever another order puts that step. */
    static Menu asIn(Attempt attempt) {
        List<Event> events = attempt.events();
        for (int index = 0; index < events.size(); index++) {
            Choice fault = events.get(index).choice();
            String name = events.get(index).timing().task();
            if (Move.isFault(fault.move())) {
                long nth = events.stream()
                        .limit(index)
                        .filter(event -> event.task() == fault.task())
                        .count();
                return (run, task) -> run.nameOf(task).equals(name) && run.stepsTaken(task) == nth
                        ? List.of(fitting(List.of(fault.move()), run, task)
                                .findFirst()
                                .orElse(Move.STEP))
                        : List.of(Move.STEP);
            }
        }
        return Menu.STEPS_ONLY;
    }

    /** The menu of {@link #asIn} keeps a fault with its step, wherever that moves to. */
    static Schedule.Turn leftToTheMenu(Schedule.Turn turn) {
        return Move.isFault(turn.move()) ? new Schedule.Turn(turn.task(), 1, Move.STEP) : turn;
    }

    private static Stream<Move> kindsOf(Move fault, Run run, int task) {
        if (fault.equals(Move.KILL)) {
            return Kills.before(run, task).stream();
        }
        boolean fillsTheDisk = fault.equals(new Move.Fail(IoError.ENOSPC)) && CallErrors.needsBlocks(run.pending(task));
        return fillsTheDisk ? Stream.of(fault, Move.FULL_DISK) : Stream.of(fault);
    }

    private static Stream<Move> fitting(List<Move> faults, Run run, int task) {
        Operation pending = run.pending(task);
        return faults.stream()
                .filter(fault -> !(fault instanceof Move.Fail fail) || CallErrors.canGive(pending, fail.error()));
    }
}
