package dev.lockstep.harness.internal.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Probabilistic concurrency testing: the actor of highest priority runs, and at a few random steps the running actor
 * drops to the lowest. It never runs out of schedules, and never proves that there is no bug.
 */
public final class Pct implements Strategy {
    private static final int MOST_CHANGES = 3;

    private final Random random;
    private final List<Integer> byPriority = new ArrayList<>();
    private final BitSet changePoints = new BitSet();
    private int longest = 1;
    private int step;

    public Pct(long seed, int actors) {
        random = new Random(seed);
        IntStream.range(0, actors).forEach(byPriority::add);
    }

    @Override
    public boolean nextSchedule() {
        longest = Math.max(longest, step);
        step = 0;
        Collections.shuffle(byPriority, random);
        changePoints.clear();
        for (int changes = 1 + random.nextInt(MOST_CHANGES); changes > 0; changes--) {
            changePoints.set(random.nextInt(longest));
        }
        return true;
    }

    @Override
    public int choose(int enabled) {
        return byPriority.stream()
                .filter(actor -> Strategy.contains(enabled, actor))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void took(Event event) {
        if (changePoints.get(step++)) {
            byPriority.remove(Integer.valueOf(event.actor()));
            byPriority.add(event.actor());
        }
    }
}
