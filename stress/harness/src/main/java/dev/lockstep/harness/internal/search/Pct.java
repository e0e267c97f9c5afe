package dev.lockstep.harness.internal.search;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Probabilistic concurrency testing (Burckhardt, Kothari, Musuvathi and Nagarakatte, "A Randomized Scheduler with
 * Probabilistic Guarantees of Finding Bugs", ASPLOS 2010): the task of highest priority runs, and at a few random steps
 * the running task drops to the lowest. It never runs out of schedules, and never proves that there is no bug.
 *
 * <p>It takes the faults that it has been offered in rounds, so that any budget is spread over them.
 */
public final class Pct implements Strategy {
    private static final int MOST_CHANGES = 3;

    private final Random random;
    private final List<Integer> byPriority = new ArrayList<>();
    private final BitSet changePoints = new BitSet();
    private final Map<Integer, Integer> stepsTaken = new HashMap<>();
    private final Set<Site> sites = new LinkedHashSet<>();
    private final Deque<Site> round = new ArrayDeque<>();
    private @Nullable Site fault;
    private int longest = 1;
    private int step;

    private record Site(Choice choice, int nth) {}

    public Pct(long seed) {
        random = new Random(seed);
    }

    @Override
    public boolean nextSchedule() {
        longest = Math.max(longest, step);
        step = 0;
        stepsTaken.clear();
        if (fault == null) {
            round.addAll(sites);
        }
        fault = round.poll();
        Collections.shuffle(byPriority, random);
        changePoints.clear();
        for (int changes = 1 + random.nextInt(MOST_CHANGES); changes > 0; changes--) {
            changePoints.set(random.nextInt(longest));
        }
        return true;
    }

    @Override
    public Choice choose(Offer offer) {
        offer.tasks().stream()
                .filter(task -> !byPriority.contains(task))
                .forEach(task -> byPriority.add(random.nextInt(byPriority.size() + 1), task));
        int task = byPriority.stream().filter(offer::canMove).findFirst().orElseThrow();
        for (Choice choice : offer.choices()) {
            if (choice.task() == task && !choice.equals(offer.usual(task))) {
                Site site = new Site(choice, stepsTaken.getOrDefault(task, 0));
                sites.add(site);
                if (site.equals(fault)) {
                    return choice;
                }
            }
        }
        return requireNonNull(offer.usual(task));
    }

    @Override
    public void took(Event event) {
        stepsTaken.merge(event.task(), 1, Integer::sum);
        if (changePoints.get(step++)) {
            byPriority.remove(Integer.valueOf(event.task()));
            byPriority.add(event.task());
        }
    }
}
