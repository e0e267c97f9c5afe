package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.search.Reorderings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tests the reduction on the programs at hand, by running a few of the schedules that it has left out. */
final class SpotChecks {
    private static final int SAMPLES = 4;
    private static final int RUNS = 8;

    private final Random random = new Random(1);
    private final List<Rivals> samples = new ArrayList<>();
    private int offered;

    /** Keeps an even sample of the schedules. */
    void offer(Rivals schedule) {
        int place = random.nextInt(++offered);
        if (samples.size() < SAMPLES) {
            samples.add(schedule);
        } else if (place < SAMPLES) {
            samples.set(place, schedule);
        }
    }

    /** The orders that favour one task are the furthest from each other, so they come first. */
    List<Comparison.Reordering> plan() {
        List<Comparison.Reordering> planned = new ArrayList<>();
        for (Rivals sample : samples) {
            Reorderings reorderings = new Reorderings(sample.causality());
            Stream.concat(
                            IntStream.range(0, sample.causality().tasks()).mapToObj(reorderings::favouring),
                            Stream.generate(() -> reorderings.shuffled(random)).limit(RUNS))
                    .distinct()
                    .filter(order -> !order.equals(sample.asRun()))
                    .limit(RUNS / samples.size())
                    .forEachOrdered(order -> planned.add(new Comparison.Reordering(sample, order)));
        }
        return planned;
    }
}
