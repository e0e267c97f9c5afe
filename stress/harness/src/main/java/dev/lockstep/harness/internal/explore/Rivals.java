package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.search.Causality;
import dev.lockstep.harness.internal.search.Leeway;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The pairs of marks in a finished schedule that someone could compare, and whose steps could change places. */
record Rivals(Attempt attempt, Attempt.End end, Causality causality, List<Pair> pairs) {
    record Pair(Mark earlier, Mark later) {}

    static Rivals in(Attempt attempt, Attempt.End end) {
        Causality causality = Causality.of(attempt.events());
        // A recovery's steps are no part of the schedule, and come after all that are.
        List<Mark> marks = Stream.concat(end.seenByActors().stream(), end.seenByChecks().stream())
                .distinct()
                .filter(mark -> mark.step() < causality.size())
                .sorted(Comparator.comparingInt(Mark::step))
                .toList();
        List<Pair> pairs = new ArrayList<>();
        for (int index = 0; index < marks.size(); index++) {
            Mark later = marks.get(index);
            for (Mark earlier : marks.subList(0, index)) {
                if (!causality.precedes(earlier.step(), later.step())
                        && earlier.scale().conflictsWith(later.scale())) {
                    pairs.add(new Pair(earlier, later));
                }
            }
        }
        return new Rivals(attempt, end, causality, pairs);
    }

    /** The pairs that some order with no more preemptions has the other way round. */
    List<Pair> pairsWithin(int preemptions) {
        // Whether a loop waits, and so can be left at no cost, depends on the order.
        if (pairs.isEmpty() || preemptions == Plan.Search.UNBOUNDED || attempt.takesTime()) {
            return pairs;
        }
        var leeway = new Leeway(causality, preemptions);
        return pairs.stream()
                .filter(pair ->
                        leeway.canSwap(pair.earlier().step(), pair.later().step()))
                .toList();
    }

    List<Integer> asRun() {
        return IntStream.range(0, causality.size()).boxed().toList();
    }

    List<Integer> steps() {
        return pairs.stream()
                .flatMap(pair -> Stream.of(pair.earlier().step(), pair.later().step()))
                .distinct()
                .toList();
    }

    /**
     * Is the same for schedules in which the same order of the marks leads to the same. A check goes by the end alone,
     * but an actor also by what it has read.
     */
    long setting() {
        return end.aspects().hash(pairs.stream().anyMatch(this::actorsSaw));
    }

    /** Names each pair, and which way round an order of the steps has it. */
    LongStream orientations(List<Integer> order) {
        return orientations(pairs, order);
    }

    LongStream orientations(List<Pair> some, List<Integer> order) {
        Predicate<Pair> swapped = swappedIn(order);
        long setting = setting();
        return some.stream().mapToLong(pair -> {
            boolean swap = swapped.test(pair);
            Mark first = swap ? pair.later() : pair.earlier();
            Mark second = swap ? pair.earlier() : pair.later();
            return Footprint.key(Footprint.key(setting, first.name()), second.name());
        });
    }

    Set<Long> subjectsThatActorsSawSwapped(List<Integer> order) {
        return pairs.stream()
                .filter(swappedIn(order).and(this::actorsSaw))
                .flatMap(
                        pair -> Stream.of(pair.earlier().subject(), pair.later().subject()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private boolean actorsSaw(Pair pair) {
        return end.seenByActors().contains(pair.earlier()) || end.seenByActors().contains(pair.later());
    }

    private Predicate<Pair> swappedIn(List<Integer> order) {
        int[] position = new int[causality.size()];
        IntStream.range(0, order.size()).forEach(index -> position[order.get(index)] = index);
        return pair -> position[pair.later().step()] < position[pair.earlier().step()];
    }
}
