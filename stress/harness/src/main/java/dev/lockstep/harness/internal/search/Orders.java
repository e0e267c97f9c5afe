package dev.lockstep.harness.internal.search;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Counts the orders of a schedule's steps that keep every conflict the same way round. */
final class Orders {
    private Orders() {}

    static BigInteger count(Causality schedule) {
        List<List<Integer>> stepsOf = byTask(schedule);
        // The keys say how many steps each task has taken.
        Map<List<Integer>, BigInteger> ways = Map.of(Collections.nCopies(stepsOf.size(), 0), BigInteger.ONE);
        for (int length = 0; length < schedule.size(); length++) {
            Map<List<Integer>, BigInteger> longer = new HashMap<>();
            ways.forEach((taken, count) -> {
                for (int task = 0; task < stepsOf.size(); task++) {
                    if (canStep(schedule, task, taken::get, stepsOf)) {
                        List<Integer> next = new ArrayList<>(taken);
                        next.set(task, taken.get(task) + 1);
                        longer.merge(next, count, BigInteger::add);
                    }
                }
            });
            ways = longer;
        }
        return ways.values().iterator().next();
    }

    static List<List<Integer>> byTask(Causality schedule) {
        return byTask(schedule, IntStream.range(0, schedule.size()).boxed().toList());
    }

    /** Returns each task's share of these steps, in order. */
    static List<List<Integer>> byTask(Causality schedule, List<Integer> steps) {
        return IntStream.range(0, schedule.tasks())
                .mapToObj(task -> steps.stream()
                        .filter(step -> schedule.task(step) == task)
                        .sorted()
                        .toList())
                .toList();
    }

    /** Returns whether the task has a next step, and no other task's next step must come before it. */
    static boolean canStep(Causality schedule, int task, IntUnaryOperator taken, List<List<Integer>> stepsOf) {
        if (taken.applyAsInt(task) == stepsOf.get(task).size()) {
            return false;
        }
        int step = stepsOf.get(task).get(taken.applyAsInt(task));
        for (int other = 0; other < stepsOf.size(); other++) {
            int next = taken.applyAsInt(other);
            if (other != task
                    && next < stepsOf.get(other).size()
                    && schedule.precedes(stepsOf.get(other).get(next), step)) {
                return false;
            }
        }
        return true;
    }
}
