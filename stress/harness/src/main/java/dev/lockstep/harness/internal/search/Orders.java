package dev.lockstep.harness.internal.search;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts the orders of a schedule's steps that keep every conflict the same way round. */
final class Orders {
    private Orders() {}

    static BigInteger count(List<Node> schedule, int actors) {
        List<List<Node>> stepsOf = IntStream.range(0, actors)
                .mapToObj(actor ->
                        schedule.stream().filter(node -> node.chosen == actor).toList())
                .toList();
        // The keys say how many steps each actor has taken.
        Map<List<Integer>, BigInteger> ways = Map.of(Collections.nCopies(actors, 0), BigInteger.ONE);
        for (int length = 0; length < schedule.size(); length++) {
            Map<List<Integer>, BigInteger> longer = new HashMap<>();
            ways.forEach((taken, count) -> {
                for (int actor = 0; actor < actors; actor++) {
                    if (canStep(actor, taken, stepsOf)) {
                        List<Integer> next = new ArrayList<>(taken);
                        next.set(actor, taken.get(actor) + 1);
                        longer.merge(next, count, BigInteger::add);
                    }
                }
            });
            ways = longer;
        }
        return ways.values().iterator().next();
    }

    private static boolean canStep(int actor, List<Integer> taken, List<List<Node>> stepsOf) {
        if (taken.get(actor) == stepsOf.get(actor).size()) {
            return false;
        }
        int[] needed = stepsOf.get(actor).get(taken.get(actor)).clock;
        for (int other = 0; other < taken.size(); other++) {
            int reached = taken.get(other) == 0 ? 0 : stepsOf.get(other).get(taken.get(other) - 1).clock[other];
            if (other != actor && reached < needed[other]) {
                return false;
            }
        }
        return true;
    }
}
