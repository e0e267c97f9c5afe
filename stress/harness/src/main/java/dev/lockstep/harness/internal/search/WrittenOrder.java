package dev.lockstep.harness.internal.search;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a written schedule, and then lets the actors finish one after another. */
public final class WrittenOrder implements Strategy {
    private final Deque<Schedule.Turn> turns;
    private final List<String> actors;
    private final boolean exact;
    private int takenInTurn;
    private int step = 1;
    private int last = -1;
    private boolean started;
    private boolean fitted = true;
    private @Nullable Cut cut;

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

    /** Returns one that would do the same from the start. Call it before the first step. */
    public WrittenOrder twin() {
        return new WrittenOrder(List.copyOf(turns), actors, exact).endingIn(cut);
    }

    /** Takes over how a twin has fared, in place of a run. */
    public void fareLike(WrittenOrder twin) {
        fitted = twin.fitted;
    }

    /** With a cut, the actors do not finish. */
    public WrittenOrder endingIn(@Nullable Cut last) {
        cut = last;
        return this;
    }

    @Override
    public Optional<Cut> cutAt(Offer offer) {
        return cut == null || hasStepsLeft(offer) ? Optional.empty() : Optional.of(cut);
    }

    @Override
    public boolean nextSchedule() {
        boolean first = !started;
        started = true;
        return first;
    }

    /** Whether every step so far could be taken where it was written. */
    public boolean hasFitted() {
        return fitted;
    }

    public int turnsLeft() {
        return turns.size();
    }

    public void dropTurn() {
        turns.remove();
        takenInTurn = 0;
    }

    /** Moves past the turns that are over, and returns whether a step is left to take. */
    public boolean hasStepsLeft(Offer offer) {
        while (!turns.isEmpty() && offer.uncounted().isEmpty()) {
            Schedule.Turn turn = turns.element();
            int task = offer.taskNamed().applyAsInt(turn.task());
            boolean canMove = task >= 0
                    && (turn.move().equals(Move.RETRY)
                            ? offer.isWaiting(task)
                            : offer.canMove(task) && !offer.isWaiting(task));
            boolean over = turn.steps() == Schedule.ALL ? takenInTurn > 0 && !canMove : takenInTurn == turn.steps();
            if (!over && canMove) {
                return true;
            }
            if (!over && exact) {
                throw Trouble.misfit(
                        step,
                        !actors.contains(turn.actor())
                                ? "no actor is named " + turn.actor() + ", only " + String.join(", ", actors)
                                : turn.task() + " has ended or is blocked");
            }
            fitted &= over;
            dropTurn();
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
        last = offer.taskNamed().applyAsInt(turns.element().task());
        Choice asked = new Choice(last, turns.element().move());
        boolean unasked = asked.move() instanceof Move.Stall || asked.move().equals(Move.RETRY);
        return exact || unasked || offer.choices().contains(asked) ? asked : requireNonNull(offer.usual(last));
    }

    @Override
    public void took(Event event) {
        if (event.enabledAfter().isEmpty()) {
            hasStepsLeft(Offer.NONE);
        }
    }
}
