package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;

/** Follows a written schedule, and then lets the actors finish one after another. */
public final class WrittenOrder implements Strategy {
    private final Deque<Schedule.Turn> turns;
    private final List<String> actors;
    private final boolean exact;
    private int takenInTurn;
    private int step = 1;
    private int last = -1;
    private boolean started;

    private WrittenOrder(List<Schedule.Turn> turns, List<String> actors, boolean exact) {
        this.turns = new ArrayDeque<>(turns);
        this.actors = actors;
        this.exact = exact;
    }

    /** Fails at the first step that cannot be taken. */
    public static WrittenOrder exactly(List<Schedule.Turn> turns, List<String> actors) {
        return new WrittenOrder(turns, actors, true);
    }

    /** Drops the steps that cannot be taken, and the faults that are not on offer. */
    public static WrittenOrder asFarAsItFits(List<Schedule.Turn> turns, List<String> actors) {
        return new WrittenOrder(turns, actors, false);
    }

    @Override
    public boolean nextSchedule() {
        boolean first = !started;
        started = true;
        return first;
    }

    /** Moves past the turns that are over, and returns whether a step is left to take. */
    public boolean hasStepsLeft(Offer offer) {
        while (!turns.isEmpty() && offer.uncounted().isEmpty()) {
            Schedule.Turn turn = turns.element();
            int actor = actors.indexOf(turn.actor());
            boolean canMove = offer.canMove(actor);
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
        return offer.uncounted().isPresent();
    }

    @Override
    public Choice choose(Offer offer) {
        Choice choice = hasStepsLeft(offer) ? written(offer) : offer.carryOn(last);
        last = offer.uncounted().isPresent() ? last : choice.task();
        step++;
        return choice;
    }

    private Choice written(Offer offer) {
        if (offer.uncounted().isPresent()) {
            return Choice.step(offer.uncounted().getAsInt());
        }
        takenInTurn++;
        last = actors.indexOf(turns.element().actor());
        Choice asked = new Choice(last, turns.element().move());
        return exact || offer.choices().contains(asked) ? asked : offer.carryOn(last);
    }

    @Override
    public void took(Event event) {
        if (event.enabledAfter().isEmpty()) {
            hasStepsLeft(new Offer(List.of(), OptionalInt.empty()));
        }
    }
}
