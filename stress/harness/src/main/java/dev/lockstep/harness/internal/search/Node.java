package dev.lockstep.harness.internal.search;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A point in the current schedule at which an actor was chosen. */
final class Node {
    final int enabled;

    /** The actor that moved before, or -1. */
    final int last;

    /** How many preemptions led here. */
    final int preemptions;

    /** Actors that need not move here, because an earlier schedule covers that. */
    List<Sleeper> sleepers = List.of();

    /** The choices whose schedules have all been run, which sleep in the later ones. */
    final List<Sleeper> explored = new ArrayList<>(0);

    /** How many more steps the last actor must take before a switch gives anything new. */
    int owedSteps;

    /** The steps on which the current choice will sleep. */
    List<Footprint> sleepsOn = List.of();

    int wanted;
    int tried;
    int chosen;
    private @Nullable Event event;

    /** For each actor, how long a prefix of the schedule ends in its last step that happens before this one. */
    int[] clock = {};

    Node(int enabled, int last, int preemptions) {
        this.enabled = enabled;
        this.last = last;
        this.preemptions = preemptions;
    }

    /** Returns whether choosing another actor than the last is a preemption. */
    boolean lastCanGoOn() {
        return Strategy.contains(enabled, last);
    }

    int awake() {
        int awake = enabled;
        for (Sleeper sleeper : sleepers) {
            awake &= sleeper.isAsleep() ? ~(1 << sleeper.actor()) : -1;
        }
        return awake;
    }

    void choose(int actor) {
        chosen = actor;
        wanted |= 1 << actor;
        tried |= 1 << actor;
    }

    void took(Event taken) {
        event = taken;
    }

    Event event() {
        return requireNonNull(event);
    }

    Node next(int nowEnabled) {
        Node next = new Node(nowEnabled, chosen, preemptions + (lastCanGoOn() && chosen != last ? 1 : 0));
        next.owedSteps = chosen == last ? Math.max(0, owedSteps - 1) : 0;
        if (!sleepers.isEmpty() || !explored.isEmpty()) {
            next.sleepers = new ArrayList<>();
            sleepers.forEach(sleeper -> passOn(sleeper, next));
            explored.forEach(sleeper -> passOn(sleeper, next));
        }
        return next;
    }

    private void passOn(Sleeper sleeper, Node next) {
        if (sleeper.actor() == chosen) {
            next.owedSteps = Math.max(next.owedSteps, sleeper.firstConflict());
        } else {
            next.sleepers.add(sleeper.after(event().footprint()));
        }
    }
}
