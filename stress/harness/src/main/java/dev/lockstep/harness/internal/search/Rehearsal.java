package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import java.util.ArrayList;
import java.util.List;

/** One schedule that a copy of a search runs ahead of its turn, and records for the search itself. */
public final class Rehearsal implements Strategy {
    private final TreeSearch copy;
    private final Prospect.Anchor anchor;
    private final long place;
    private final List<Offer> offers = new ArrayList<>();
    private final List<Choice> choices = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();

    Rehearsal(TreeSearch copy, Prospect.Anchor anchor) {
        this.copy = copy;
        this.anchor = anchor;
        place = copy.place();
    }

    public long place() {
        return place;
    }

    @Override
    public boolean nextSchedule() {
        return offers.isEmpty();
    }

    @Override
    public Choice choose(Offer offer) {
        Choice choice = copy.choose(offer);
        offers.add(offer.detached());
        choices.add(choice);
        return choice;
    }

    @Override
    public void took(Event event) {
        events.add(event);
        copy.took(event);
    }

    /** Call it once, after the run. It returns the schedules that branch off this one. */
    public Prospect further() {
        int branch = copy.branch();
        return new Prospect(copy, copy.nextSchedule(), branch, anchor);
    }

    /** Whether the search has left the part of the tree that holds this schedule. */
    public boolean isBehind(TreeSearch search) {
        return !anchor.isOnThePathOf(search);
    }

    /** Lets the search live through the run. If it would have chosen otherwise, this changes nothing and is false. */
    public boolean standsInFor(TreeSearch search) {
        TreeSearch trial = search.fork();
        for (int step = 0; step < choices.size(); step++) {
            if (!trial.choose(offers.get(step)).equals(choices.get(step))) {
                return false;
            }
            if (step < events.size()) {
                trial.took(events.get(step));
            }
        }
        search.becomeLike(trial);
        return true;
    }
}
