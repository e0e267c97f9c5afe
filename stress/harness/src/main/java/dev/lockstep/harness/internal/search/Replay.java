package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.trace.Fault;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a written schedule, and then lets the actors finish one after another. */
public final class Replay implements Strategy {
    private final Deque<Schedule.Turn> turns;
    private final List<String> actors;
    private final boolean exact;
    private int takenInTurn;
    private int step = 1;
    private int last = -1;
    private boolean started;
    private @Nullable Fault fault;

    private Replay(Schedule schedule, List<String> actors, boolean exact) {
        this.turns = new ArrayDeque<>(schedule.turns());
        this.actors = actors;
        this.exact = exact;
    }

    /** Fails at the first step that cannot be taken. */
    public static Replay exactly(Schedule schedule, List<String> actors) {
        return new Replay(schedule, actors, true);
    }

    /** Drops the steps that cannot be taken. */
    public static Replay asFarAsItFits(Schedule schedule, List<String> actors) {
        return new Replay(schedule, actors, false);
    }

    @Override
    public boolean nextSchedule() {
        boolean first = !started;
        started = true;
        return first;
    }

    /** Moves past the turns that are over, and returns whether one is left. */
    public boolean hasStepsLeft(int enabled) {
        while (!turns.isEmpty()) {
            Schedule.Turn turn = turns.element();
            int actor = actors.indexOf(turn.actor());
            boolean canMove = Strategy.contains(enabled, actor);
            boolean over = turn.steps() == Schedule.ALL ? takenInTurn > 0 && !canMove : takenInTurn == turn.steps();
            if (!over && canMove) {
                return true;
            }
            if (!over && exact) {
                throw Trouble.misfit(
                        step,
                        actor < 0
                                ? "no actor is named " + turn.actor() + ", only " + String.join(", ", actors)
                                : turn.actor() + " has ended or is blocked");
            }
            turns.remove();
            takenInTurn = 0;
        }
        return false;
    }

    @Override
    public int choose(int enabled) {
        if (hasStepsLeft(enabled)) {
            last = actors.indexOf(turns.element().actor());
            fault = turns.element().fault();
            takenInTurn++;
        } else {
            last = Strategy.carryOn(last, enabled);
            fault = null;
        }
        step++;
        return last;
    }

    /** Returns the fault that the schedule gives the step just chosen. */
    public @Nullable Fault fault() {
        return fault;
    }

    @Override
    public void took(Event event) {
        if (event.enabledAfter() == 0) {
            hasStepsLeft(0);
        }
    }
}
