package dev.lockstep.harness.internal.search;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Counts the orders of a schedule's steps that keep every conflict the same way round. */
final class Orders {
    private Orders() {}

    static BigInteger count(Causality schedule) {
        List<List<Integer>> stepsOf = IntStream.range(0, schedule.tasks())
                .mapToObj(task -> IntStream.range(0, schedule.size())
                        .filter(step -> schedule.task(step) == task)
                        .boxed()
                        .toList())
                .toList();
        // The keys say how many steps each task has taken.
        Map<List<Integer>, BigInteger> ways = Map.of(Collections.nCopies(stepsOf.size(), 0), BigInteger.ONE);
        for (int length = 0; length < schedule.size(); length++) {
            Map<List<Integer>, BigInteger> longer = new HashMap<>();
            ways.forEach((taken, count) -> {
                for (int task = 0; task < stepsOf.size(); task++) {
                    if (canStep(schedule, task, taken, stepsOf)) {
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

    /** Returns whether the task has a next step, and no other task's next step must come before it. */
    static boolean canStep(Causality schedule, int task, List<Integer> taken, List<List<Integer>> stepsOf) {
        IntPredicate hasStep = each -> taken.get(each) < stepsOf.get(each).size();
        return hasStep.test(task)
                && IntStream.range(0, taken.size())
                        .filter(other -> other != task && hasStep.test(other))
                        .noneMatch(other -> schedule.precedes(
                                stepsOf.get(other).get(taken.get(other)),
                                stepsOf.get(task).get(taken.get(task))));
    }
}
