package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Pacing;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Remark;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.harness.internal.trace.Schedule.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Looks for a schedule with fewer switches that fails in the same way. It joins turns, and then searches under each
 * smaller preemption bound. Both have a budget, so on a large space the result is small but may not be the smallest.
 */
final class Shrinker {
    private static final int RUNS_FOR_EACH_PHASE = 200;
    private static final Duration TIME = Duration.ofSeconds(30);
    private static final Duration AFTER_THE_BUDGET = Duration.ofSeconds(10);
    private static final Comparator<Attempt> SIMPLER = Comparator.comparingInt(Attempt::switches)
            .thenComparingInt(attempt -> attempt.events().size());

    private final Runner runner;
    private final List<String> actors;
    private final Trouble trouble;
    private final Lens lens;
    private final Predicate<Attempt> isTheSame;
    private final long start = System.nanoTime();
    private Attempt best;
    private int runsLeft;

    /** @param repeats false if the schedule did not fail in the same way again, and so was not shrunk */
    record Result(Finding finding, boolean repeats) {}

    private Shrinker(Runner runner, Attempt failed, Predicate<Attempt> isTheSame) {
        this.isTheSame = isTheSame;
        this.runner = runner;
        actors = failed.trace().actors();
        trouble = requireNonNull(failed.trouble());
        lens = failed.lens().offering(Faults.asIn(failed));
        best = failed;
    }

    /** The predicate tells whether a simpler schedule that fails alike is still this finding. */
    static Result shrink(Runner runner, Attempt failed, Predicate<Attempt> isTheSame) {
        return Findings.isTheProgramsFault(failed)
                ? new Shrinker(runner, failed, isTheSame).shrink()
                : new Result(requireNonNull(failed.finding()), true);
    }

    private Result shrink() {
        runner.allow(AFTER_THE_BUDGET);
        Attempt again = runner.runWithSources(best.again(), lens);
        boolean repeats = trouble.isLike(again.trouble());
        if (repeats) {
            Attempt first = best;
            if (best.trace().cut() != null) {
                loseLess(best.trace().cut());
            } else {
                joinTurns();
                if (searchSmallerBounds()) {
                    joinTurns();
                }
            }
            shortenStall();
            sortListings();
            Attempt named = best.equals(first) ? again : runner.runWithSources(best.again(), best.lens());
            best = trouble.isLike(named.trouble())
                            && named.trace().steps().size()
                                    == best.trace().steps().size()
                    ? named
                    : best;
            best = best.blaming(Blame.find(runner, best));
        }
        Finding finding = requireNonNull(best.finding());
        Pacing pacing = best.pacing();
        String stall = pacing.heldUpFor().toMillis() == 0
                ? ""
                : "\nIt needs a stall: " + pacing.heldUp() + " is held up for "
                        + Remark.words(pacing.heldUpFor().toNanos()) + ".";
        // A replay that the budget cut short says nothing either way.
        return new Result(
                new Finding(finding.kind(), finding.message() + stall, finding.trace()),
                repeats || runner.isOutOfTime());
    }

    /** A cut names its losses by their places, so the order stays. The search has tried the earlier cuts already. */
    private void loseLess(Cut first) {
        runsLeft = RUNS_FOR_EACH_PHASE;
        for (Cut.Loss spared : first.losses()) {
            tryCut(cut -> new Cut(
                    cut.losses().stream().filter(loss -> !loss.equals(spared)).toList(), cut.unsaid()));
        }
        tryCut(cut -> new Cut(cut.losses(), List.of()));
    }

    private void tryCut(UnaryOperator<Cut> simpler) {
        Cut cut = requireNonNull(best.trace().cut());
        if (hasBudget() && !simpler.apply(cut).equals(cut)) {
            runsLeft--;
            Attempt attempt = runner.run(best.endingIn(simpler.apply(cut)), lens);
            best = trouble.isLike(attempt.trouble()) ? attempt : best;
        }
    }

    /** Tries the schedule with no stall, and then finds the shortest in whole seconds that will do. */
    private void shortenStall() {
        if (best.pacing().heldUpFor().isZero() || failsWithStall(0)) {
            return;
        }
        boolean stalls = best.events().stream().anyMatch(event -> event.choice().move() instanceof Move.Stall);
        long tooShort = 0;
        long enough = stalls ? lens.dialect().stall().plusMillis(999).toSeconds() : 0;
        while (enough - tooShort > 1) {
            long middle = (tooShort + enough) / 2;
            if (failsWithStall(middle)) {
                enough = middle;
            } else {
                tooShort = middle;
            }
        }
    }

    private boolean failsWithStall(long seconds) {
        return failsIn(lens.dialect().withStall(Duration.ofSeconds(seconds)));
    }

    /** With sorted listings a schedule means the same on every file system. */
    private void sortListings() {
        if (best.trace().dialect().has(Dialect.Option.UNSORTED)) {
            failsIn(best.lens().dialect().without(Dialect.Option.UNSORTED));
        }
    }

    private boolean failsIn(Dialect dialect) {
        Attempt attempt = runner.run(best.again(), lens.speaking(dialect));
        if (trouble.isLike(attempt.trouble())) {
            best = attempt;
        }
        return best.equals(attempt);
    }

    private void joinTurns() {
        runsLeft = RUNS_FOR_EACH_PHASE;
        boolean improved = true;
        while (improved) {
            improved =
                    simplerSchedules().stream().anyMatch(turns -> improves(WrittenOrder.asFarAsItFits(turns, actors)));
        }
    }

    /** Each turn may move up to the actor's turn before it, or down to the one after it, or be put off to the end. */
    private List<List<Turn>> simplerSchedules() {

        List<Turn> turns = Schedule.joined(best.events().stream()
                .map(Event::turn)
                .map(Faults::leftToTheMenu)
                .toList());
        List<List<Turn>> candidates = new ArrayList<>();
        for (int first = 0; first < turns.size() - 1; first++) {
            int second = first + 1;
            while (second < turns.size()
                    && !turns.get(second).task().equals(turns.get(first).task())) {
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
            Strategy search = new BoundedDpor(bound);
            while (hasBudget() && search.nextSchedule()) {
                improved |= improves(search);
            }
        }
        return improved;
    }

    private boolean hasBudget() {
        return runsLeft > 0 && !runner.isOutOfTime() && System.nanoTime() - start < TIME.toNanos();
    }

    private boolean improves(Strategy strategy) {
        if (!hasBudget()) {
            return false;
        }
        runsLeft--;
        Attempt attempt = runner.run(strategy, lens);
        if (trouble.isLike(attempt.trouble()) && SIMPLER.compare(attempt, best) < 0 && isTheSame.test(attempt)) {
            best = attempt;
            return true;
        }
        return false;
    }
}
