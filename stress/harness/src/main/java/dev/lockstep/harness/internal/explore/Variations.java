package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.search.Reorderings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds out whether anyone goes by file times or the order of a listing, by running schedules again with the steps that
 * left those marks in other orders. Every pair is tried both ways round, and whole orders as far as a budget goes.
 */
final class Variations {
    private static final int MOST_RUNS = 64;
    private static final int MOST_STEPS = 4000;
    private static final int MOST_ORDERS_OF_A_SCHEDULE = 256;
    private static final int MOST_PAIRS_REMEMBERED = 2_000_000;

    private final Set<Long> pairsTried;
    private final Set<Long> ordersTried;
    private final Map<Long, Rivals> toCombine = new LinkedHashMap<>();
    private final List<Comparison.Reordering> planned;
    private final Jobs jobs;
    private boolean complete = true;

    /** What the passes under one lens have planned between them, and those orders of it that are yet to be run. */
    record Tried(Set<Long> pairs, Set<Long> orders, List<Comparison.Reordering> waiting) {
        Tried() {
            this(new HashSet<>(), new HashSet<>(), new ArrayList<>());
        }
    }

    Variations(Tried tried, Jobs jobs) {
        this.jobs = jobs;
        pairsTried = tried.pairs();
        ordersTried = tried.orders();
        planned = tried.waiting();
    }

    /** Returns, once, the orders that are to be run. */
    List<Comparison.Reordering> take() {
        List<Comparison.Reordering> taken = List.copyOf(planned);
        planned.clear();
        return taken;
    }

    /** The order that favours a task has all of that task's marks first in their pairs. */
    void planEachPair(Rivals rivals, int preemptions) {
        List<Rivals.Pair> open = rivals.pairsWithin(preemptions);
        if (open.isEmpty()) {
            return;
        }
        if (pairsTried.size() > MOST_PAIRS_REMEMBERED) {
            pairsTried.clear();
        }
        remember(rivals, rivals.asRun());
        Reorderings reorderings = new Reorderings(rivals.causality());
        long shape = 0;
        for (int task = 0; task < rivals.causality().tasks(); task++) {
            List<Integer> order = reorderings.favouring(task);
            shape += rivals.orientations(order).sum();
            if (!rivals.orientations(open, order).allMatch(pairsTried::contains)) {
                plan(rivals, order);
            }
        }
        if (toCombine.size() < MOST_RUNS) {
            toCombine.putIfAbsent(shape, rivals);
        }
        complete &= toCombine.containsKey(shape);
    }

    /** Returns whether every combination is now planned. The schedules take turns, so each gets its simplest. */
    boolean planCombinations() {
        Deque<Map.Entry<Rivals, Iterator<List<Integer>>>> waiting = new ArrayDeque<>();
        for (Rivals rivals : toCombine.values()) {
            List<List<Integer>> orders =
                    new Reorderings(rivals.causality()).ordersOf(rivals.steps(), MOST_ORDERS_OF_A_SCHEDULE);
            complete &= orders.size() < MOST_ORDERS_OF_A_SCHEDULE;
            waiting.add(Map.entry(rivals, orders.iterator()));
        }
        int runs = 0;
        int steps = 0;
        while (!waiting.isEmpty()) {
            var next = waiting.remove();
            Rivals rivals = next.getKey();
            List<Integer> order = next.getValue().next();
            if (!ordersTried.contains(rivals.orientations(order).sum())) {
                if (runs++ >= MOST_RUNS || steps >= MOST_STEPS) {
                    return false;
                }
                steps += rivals.causality().size();
                plan(rivals, new Reorderings(rivals.causality()).completing(order));
            }
            if (next.getValue().hasNext()) {
                waiting.add(next);
            }
        }
        return complete;
    }

    private void plan(Rivals rivals, List<Integer> order) {
        var reordering = new Comparison.Reordering(rivals, order);
        planned.add(reordering);
        jobs.expectLater(reordering.written(), reordering.lens());
        remember(rivals, order);
    }

    private void remember(Rivals rivals, List<Integer> order) {
        rivals.orientations(order).forEach(pairsTried::add);
        ordersTried.add(rivals.orientations(order).sum());
    }
}
