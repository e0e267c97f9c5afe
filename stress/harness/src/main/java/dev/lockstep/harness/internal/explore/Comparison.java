package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.run.Sensitivity;
import dev.lockstep.harness.internal.search.WrittenOrder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs a schedule in an order that the reduction calls equivalent, and sees whether it is. */
final class Comparison {
    /** A part that differs by chance has to come out the same way twice as often as this to be taken for real. */
    private static final int CONFIRMATIONS = 4;

    private final Trials trials;

    /** Parts that differ between two runs of one schedule, such as a file that holds a process id. */
    private final Set<Long> noisy = new HashSet<>();

    Comparison(Trials trials) {
        this.trials = trials;
    }

    /** Another order of a schedule's steps. */
    record Reordering(Rivals base, List<Integer> order, WrittenOrder written) {
        Reordering(Rivals base, List<Integer> order) {
            this(base, order, base.attempt().reordered(order));
        }

        Lens lens() {
            return base.attempt().lens();
        }
    }

    void run(List<Reordering> all) {
        Map<WrittenOrder, Lens> orders = new LinkedHashMap<>();
        all.forEach(each -> orders.put(each.written(), each.lens()));
        trials.jobs.expect(orders);
        for (Reordering each : all) {
            trials.checkTime();
            run(each.base(), each.order(), each.written());
        }
    }

    /** A difference is a gap, unless marks that changed places, threads or the time can explain it. */
    private void run(Rivals base, List<Integer> order, WrittenOrder written) {
        Attempt attempt = base.attempt();
        Attempt other = trials.run(written, attempt.lens());
        // A sleeper cannot be moved ahead of all else, and the order that ran in its place was no equivalent one.
        if (!written.hasFitted() && attempt.takesTime()) {
            return;
        }
        if (!noisy.containsAll(differences(attempt, other))) {
            explain(base, order, trials.atHome(attempt), trials.atHome(other));
        }
    }

    private void explain(Rivals base, List<Integer> order, Attempt attempt, Attempt other) {
        Set<Long> differences = differences(attempt, other);
        differences.removeAll(noisy);
        for (int round = 0; round < CONFIRMATIONS && !differences.isEmpty(); round++) {
            for (Attempt earlier : List.of(attempt, other)) {
                noisy.addAll(
                        differences.isEmpty()
                                ? Set.of()
                                : differences(
                                        earlier, round == 0 ? trials.repeatOffBeat(earlier) : trials.repeat(earlier)));
                differences.removeAll(noisy);
            }
        }
        if (differences.isEmpty()) {
            return;
        }
        Lens lens = attempt.lens();
        lens.giveWayTo(lens.watching(base.subjectsThatActorsSawSwapped(order)));
        lens.giveWayTo(lens.watching(attempt.events().stream()
                .filter(event -> !event.timing().task().equals(event.step().actor()))
                .map(event -> Sensitivity.ofThreads(event.timing().actor()))
                .collect(Collectors.toSet())));
        lens.giveWayTo(attempt.takesTime() ? lens.watching(Set.of(Sensitivity.ANY)) : lens);
        long first = differences.iterator().next();
        String what = describe(attempt, first).or(() -> describe(other, first)).orElseThrow();
        trials.met(Gap.of(
                Gap.Kind.SPOT_CHECK,
                "'" + attempt.trace().schedule() + "' and '" + other.trace().schedule() + "' differ in " + what));
        throw new Trials.Halt(null);
    }

    /** A schedule that was given up has reported its own gap. */
    private static Set<Long> differences(Attempt one, Attempt other) {
        return one.end() == null || other.end() == null
                ? new HashSet<>()
                : one.end().aspects().differences(other.end().aspects());
    }

    private static Optional<String> describe(Attempt attempt, long key) {
        return requireNonNull(attempt.end()).aspects().describe(key);
    }
}
