package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.List;
import java.util.Map;

/** Follows an order of single steps, and keeps to it though an actor leaves out some of its rereads. */
final class ProbeOrder implements Strategy {
    private final List<Schedule.Turn> turns;
    private final Map<Integer, Long> rereads;
    private final WrittenOrder order;
    private boolean leftSomeOut;

    /** @param rereads the subjects of the turns that are rereads, by their places */
    ProbeOrder(List<Schedule.Turn> turns, Map<Integer, Long> rereads, List<String> actors) {
        this.turns = turns;
        this.rereads = rereads;
        order = WrittenOrder.asFarAsItFits(turns, actors);
    }

    @Override
    public boolean nextSchedule() {
        return order.nextSchedule();
    }

    @Override
    public Choice choose(Offer offer) {
        while (order.hasStepsLeft(offer) && isLeftOut(place(), offer)) {
            order.dropTurn();
            leftSomeOut = true;
        }
        return order.choose(offer);
    }

    private int place() {
        return turns.size() - order.turnsLeft();
    }

    private boolean isLeftOut(int place, Offer offer) {
        Long subject = rereads.get(place);
        return subject != null
                && subject
                        != offer.subjectOf()
                                .applyAsLong(offer.taskNamed()
                                        .applyAsInt(turns.get(place).task()));
    }

    @Override
    public void took(Event event) {
        order.took(event);
    }

    boolean leftSomeOut() {
        return leftSomeOut;
    }
}
