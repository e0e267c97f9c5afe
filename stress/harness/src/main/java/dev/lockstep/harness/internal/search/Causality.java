package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.run.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Which steps of a schedule must come before which: a task's own in order, and those that conflict. It keeps a vector
 * clock for each step (Mattern, "Virtual Time and Global States of Distributed Systems", 1989).
 */
public final class Causality {
    private final List<Event> events = new ArrayList<>();

    /** For each step and task, how long a prefix of the schedule ends in the task's last step that comes before it. */
    private final List<int[]> clocks = new ArrayList<>();

    /** For each step, the first of the steps that its task has taken in a row. */
    private final List<Integer> turns = new ArrayList<>();

    private int tasks;

    public static Causality of(List<Event> schedule) {
        Causality causality = new Causality();
        schedule.forEach(event -> causality.append(event, earlier -> {}));
        return causality;
    }

    /**
     * Adds a step, and passes on each earlier one that it races with: one that conflicts, with nothing between them
     * that orders them. While a race is being passed on, it is not yet in the new step's clock.
     */
    void append(Event event, IntConsumer race) {
        int later = events.size();
        int previous = later - 1;
        while (previous >= 0 && task(previous) != event.task()) {
            previous--;
        }
        tasks = Math.max(tasks, event.task() + 1);
        int[] clock = previous < 0 ? new int[tasks] : Arrays.copyOf(clocks.get(previous), tasks);
        clock[event.task()] = later + 1;
        events.add(event);
        clocks.add(clock);
        turns.add(previous >= 0 && previous == later - 1 ? turns.get(previous) : later);
        // Going backwards, a step that is ordered through a later one is in the clock by the time it is reached.
        for (int earlier = later - 1; earlier >= 0; earlier--) {
            if (clock[task(earlier)] > earlier) {
                earlier = turns.get(earlier);
            } else if (events.get(earlier).footprint().conflictsWith(event.footprint())) {
                race.accept(earlier);
                for (int task = 0; task < tasks; task++) {
                    clock[task] = Math.max(clock[task], needs(earlier, task));
                }
            }
        }
    }

    void becomeLike(Causality other) {
        keepFirst(0);
        events.addAll(other.events);
        clocks.addAll(other.clocks);
        turns.addAll(other.turns);
        tasks = other.tasks;
    }

    void keepFirst(int steps) {
        events.subList(steps, events.size()).clear();
        clocks.subList(steps, clocks.size()).clear();
        turns.subList(steps, turns.size()).clear();
    }

    public int size() {
        return events.size();
    }

    public int tasks() {
        return tasks;
    }

    public Event event(int step) {
        return events.get(step);
    }

    public int task(int step) {
        return events.get(step).task();
    }

    /** How long a prefix of the schedule holds all of a task's steps that this step needs. */
    int needs(int step, int task) {
        int[] clock = clocks.get(step);
        return task < clock.length ? clock[task] : 0;
    }

    /** A step counts as needing itself. */
    public boolean precedes(int earlier, int later) {
        return needs(later, task(earlier)) > earlier;
    }
}
