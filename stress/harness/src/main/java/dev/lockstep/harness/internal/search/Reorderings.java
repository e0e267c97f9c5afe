package dev.lockstep.harness.internal.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Other orders of a schedule that keep every conflict the same way round, and that the reduction therefore leaves out.
 * An order is a list of the schedule's step indexes.
 */
public final class Reorderings {
    private final Causality schedule;

    public Reorderings(Causality schedule) {
        this.schedule = schedule;
    }

    /** Puts each step of a task before every step that it does not need. */
    public List<Integer> favouring(int task) {
        return completing(
                steps().filter(step -> schedule.task(step) == task).boxed().toList());
    }

    /** Extends an order of some steps to all, taking any other step only when it is needed. */
    public List<Integer> completing(List<Integer> some) {
        Set<Integer> order = new LinkedHashSet<>();
        int[] done = new int[schedule.tasks()];
        for (int step : some) {
            int from = IntStream.range(0, done.length)
                    .filter(task -> schedule.needs(step, task) > done[task])
                    .map(task -> done[task])
                    .min()
                    .orElse(step);
            IntStream.rangeClosed(from, step)
                    .filter(earlier -> schedule.precedes(earlier, step))
                    .forEach(order::add);
            Arrays.setAll(done, task -> Math.max(done[task], schedule.needs(step, task)));
        }
        steps().forEach(order::add);
        return List.copyOf(order);
    }

    public List<Integer> shuffled(Random random) {
        Walk walk = new Walk(steps().boxed().toList());
        while (!walk.isDone()) {
            int[] ready = walk.ready();
            walk.take(ready[random.nextInt(ready.length)]);
        }
        return walk.order;
    }

    /** Returns at most so many orders of some steps, those with the fewest preemptions first. */
    public List<List<Integer>> ordersOf(List<Integer> some, int most) {
        List<List<Integer>> orders = new ArrayList<>();
        boolean more = true;
        for (int preemptions = 0; more && orders.size() < most; preemptions++) {
            more = collect(new Walk(some), -1, preemptions, orders, most);
        }
        return orders;
    }

    /** Adds the orders with exactly so many more preemptions, and returns whether any has more. */
    private boolean collect(Walk walk, int last, int preemptions, List<List<Integer>> orders, int most) {
        Walk onwards = walk.copy();
        boolean more = false;
        int task = last;
        while (!onwards.isDone() && orders.size() < most) {
            int[] ready = onwards.ready();
            int current = task;
            boolean canGoOn = Arrays.stream(ready).anyMatch(each -> each == current);
            task = canGoOn ? task : ready[0];
            for (int other : ready) {
                if (other != task && canGoOn && preemptions == 0) {
                    more = true;
                } else if (other != task && orders.size() < most) {
                    Walk branch = onwards.copy();
                    branch.take(other);
                    more |= collect(branch, other, preemptions - (canGoOn ? 1 : 0), orders, most);
                }
            }
            onwards.take(task);
        }
        if (preemptions == 0 && orders.size() < most) {
            orders.add(onwards.order);
        }
        return more;
    }

    private IntStream steps() {
        return IntStream.range(0, schedule.size());
    }

    /** An order of some steps, as far as it has been chosen. */
    private final class Walk {
        final List<Integer> order;
        private final List<List<Integer>> stepsOf;
        private final List<Integer> taken;

        Walk(List<Integer> some) {
            this(List.of(), Orders.byTask(schedule, some), Collections.nCopies(schedule.tasks(), 0));
        }

        private Walk(List<Integer> order, List<List<Integer>> stepsOf, List<Integer> taken) {
            this.order = new ArrayList<>(order);
            this.stepsOf = stepsOf;
            this.taken = new ArrayList<>(taken);
        }

        Walk copy() {
            return new Walk(order, stepsOf, taken);
        }

        boolean isDone() {
            return order.size() == stepsOf.stream().mapToInt(List::size).sum();
        }

        int[] ready() {
            return IntStream.range(0, taken.size())
                    .filter(task -> Orders.canStep(schedule, task, taken::get, stepsOf))
                    .toArray();
        }

        void take(int task) {
            order.add(stepsOf.get(task).get(taken.get(task)));
            taken.set(task, taken.get(task) + 1);
        }
    }
}
