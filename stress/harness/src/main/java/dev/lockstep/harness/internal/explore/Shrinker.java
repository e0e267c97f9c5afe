package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.Replay;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.harness.internal.trace.Schedule.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Looks for a schedule with fewer switches that fails in the same way. It joins turns, and then searches under each
 * smaller preemption bound. Both have a budget, so on a large space the result is small but may not be the smallest.
 */
final class Shrinker {
    private static final int RUNS_FOR_EACH_PHASE = 200;
    private static final Duration TIME = Duration.ofSeconds(30);
    private static final Comparator<Attempt> SIMPLER = Comparator.comparingInt(Attempt::switches)
            .thenComparingInt(attempt -> attempt.events().size());

    private final Runner runner;
    private final List<String> actors;
    private final Trouble trouble;
    private final long start = System.nanoTime();
    private Attempt best;
    private int runsLeft;

    Shrinker(Runner runner, List<String> actors, Attempt failed) {
        this.runner = runner;
        this.actors = actors;
        trouble = requireNonNull(failed.trouble());
        best = failed;
    }

    Finding shrink() {
        if (!trouble.isLike(
                runner.run(Replay.asFarAsItFits(best.schedule(), actors), null).trouble())) {
            Finding finding = trouble.with(best.trace());
            return new Finding(
                    finding.kind(),
                    finding.message() + "\nThe same schedule did not fail this way again: an actor"
                            + " or an invariant is nondeterministic.",
                    finding.trace());
        }
        joinTurns();
        if (searchSmallerBounds()) {
            joinTurns();
        }
        return requireNonNull(best.finding());
    }

    private void joinTurns() {
        runsLeft = RUNS_FOR_EACH_PHASE;
        boolean improved = true;
        while (improved) {
            improved = simplerSchedules().stream()
                    .anyMatch(turns -> improves(Replay.asFarAsItFits(new Schedule(turns), actors)));
        }
    }

    /** Each turn may move up to the actor's turn before it, or down to the one after it, or be put off to the end. */
    private List<List<Turn>> simplerSchedules() {
        // The fault stays with its site, wherever that step moves to.
        List<Turn> turns = Schedule.joining(best.events().stream()
                        .map(event -> new Turn(actors.get(event.actor()), 1, null))
                        .toList())
                .turns();
        List<List<Turn>> candidates = new ArrayList<>();
        for (int first = 0; first < turns.size() - 1; first++) {
            int second = first + 1;
            while (second < turns.size()
                    && !turns.get(second).actor().equals(turns.get(first).actor())) {
                second++;
            }
            candidates.add(moved(turns, first, second - 1));
            if (second < turns.size()) {
                candidates.add(moved(turns, second, first + 1));
            }
        }
        return candidates;
    }

    private static List<Turn> moved(List<Turn> turns, int from, int to) {
        List<Turn> changed = new ArrayList<>(turns);
        changed.add(to, changed.remove(from));
        return changed;
    }

    private boolean searchSmallerBounds() {
        runsLeft = RUNS_FOR_EACH_PHASE;
        boolean improved = false;
        for (int bound = 0; bound < best.preemptions(); bound++) {
            Strategy search = new BoundedDpor(actors.size(), bound);
            while (hasBudget() && search.nextSchedule()) {
                improved |= improves(search);
            }
        }
        return improved;
    }

    private boolean hasBudget() {
        return runsLeft > 0 && System.nanoTime() - start < TIME.toNanos();
    }

    private boolean improves(Strategy strategy) {
        if (!hasBudget()) {
            return false;
        }
        runsLeft--;
        Attempt attempt = runner.run(strategy, best.site());
        if (trouble.isLike(attempt.trouble()) && SIMPLER.compare(attempt, best) < 0) {
            best = attempt;
            return true;
        }
        return false;
    }
}
