package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Gap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs a schedule in an order that the reduction calls equivalent, and sees whether it is. */
final class Comparison {
    /** A part that differs by chance has to come out the same way twice as often as this to be taken for real. */
    private static final int CONFIRMATIONS = 4;

    private final Trials trials;

    /** Parts that differ between two runs of one schedule, such as a file that holds a process id. */
    private final Set<Long> noisy = new HashSet<>();

    /** Begins a pass again, with the steps that leave these marks in conflict. */
    static final class SomeoneLooks extends RuntimeException {
        final transient Set<Long> subjects;

        SomeoneLooks(Set<Long> subjects) {
            super(null, null, false, false);
            this.subjects = subjects;
        }
    }

    Comparison(Trials trials) {
        this.trials = trials;
    }

    /** A difference is either explained by marks that changed places, or a gap. */
    void run(Rivals base, List<Integer> order) {
        Attempt attempt = base.attempt();
        Attempt other = trials.run(attempt.reordered(order), attempt.lens());
        Set<Long> differences = differences(attempt, other);
        differences.removeAll(noisy);
        for (int round = 0; round < CONFIRMATIONS && !differences.isEmpty(); round++) {
            for (Attempt earlier : List.of(attempt, other)) {
                noisy.addAll(differences.isEmpty() ? Set.of() : differences(earlier, trials.repeat(earlier)));
                differences.removeAll(noisy);
            }
        }
        if (differences.isEmpty()) {
            return;
        }
        Set<Long> subjects = base.subjectsThatActorsSawSwapped(order);
        subjects.removeAll(attempt.lens().watched());
        if (!subjects.isEmpty()) {
            throw new SomeoneLooks(subjects);
        }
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
