package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.footprint.StatesToMeet;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.BruteForce;
import dev.lockstep.harness.internal.search.Dpor;
import dev.lockstep.harness.internal.search.Pct;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.TreeSearch;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches until a finding, the end of a budget, or the end of the space. */
public final class Explorer {
    private final Plan plan;
    private final Runner runner;
    private final Trials trials;
    private final Comparison comparison;
    private final StallProbes probes;
    private Lens lens;
    private BigInteger orders = BigInteger.ZERO;
    private boolean triedEveryCombination = true;

    private Explorer(Plan plan, Runner runner, Progress progress) {
        this.plan = plan;
        this.runner = runner;
        trials = new Trials(plan, runner, progress);
        comparison = new Comparison(trials);
        probes = new StallProbes(trials);
        lens = plainLens();
    }

    private Lens plainLens() {
        return Lens.plain(Dialect.LATEST
                .with(Dialect.Option.UNSORTED)
                .withStall(plan.search().stall()));
    }

    public static Summary search(Plan plan, Progress progress) {
        try (Runner runner = new Runner(plan)) {
            return new Explorer(plan, runner, progress).search();
        }
    }

    public static Summary replay(Plan plan, Schedule schedule) {
        long start = System.nanoTime();
        try (Runner runner = new Runner(plan)) {
            Attempt attempt = runner.run(
                    WrittenOrder.exactly(schedule.turns(), plan.actorNames()), Lens.plain(schedule.dialect()));
            Tally tally = new Tally(plan.actorNames());
            tally.add(attempt, true);
            List<Gap> gaps = new ArrayList<>(List.of(Gap.of(Gap.Kind.ONE_SCHEDULE)));
            gaps.addAll(attempt.gaps());
            gaps.addAll(tally.hasHopelessActor() ? tally.neverRan() : List.of());
            return new Summary(
                    plan,
                    1,
                    gaps,
                    List.of(new Bound.Replayed(attempt.killModelled())),
                    Duration.ofNanos(System.nanoTime() - start),
                    attempt.finding(),
                    true,
                    attempt.end() != null,
                    tally.endings(),
                    plan.search().countOrders() ? BigInteger.ZERO : null,
                    attempt.trace());
        }
    }

    private Summary search() {
        Attempt failed = failureOf(this::cover);
        Duration elapsed = trials.elapsed();
        Attempt latest = trials.latest();
        if (failed == null && latest != null && !runner.isOutOfTime()) {
            // A search may never have shared a prefix between two schedules, and so never seen a step twice.
            failed = failureOf(() -> trials.repeat(latest));
        }
        if (!trials.tally.neverRan().isEmpty() && !trials.tally.hasHopelessActor()) {
            giveEachActorTheFirstTurn();
        }
        Shrinker.Result shrunk = failed == null ? null : Shrinker.shrink(runner, failed);
        List<Gap> gaps = new ArrayList<>(trials.gaps());
        gaps.addAll(trials.tally.neverRan());
        gaps.addAll(failed == null ? trials.tally.vacuity() : List.of());
        return new Summary(
                plan,
                trials.schedules(),
                gaps,
                bounds(),
                elapsed,
                shrunk == null ? null : shrunk.finding(),
                shrunk == null || shrunk.repeats(),
                true,
                trials.tally.endings(),
                plan.search().countOrders() ? orders : null,
                null);
    }

    private static @Nullable Attempt failureOf(Runnable work) {
        try {
            work.run();
            return null;
        } catch (Trials.Halt halt) {
            return halt.failed;
        }
    }

    /** A search that ends early may only have met orders in which another actor had taken the program away. */
    private void giveEachActorTheFirstTurn() {
        for (String actor : plan.actorNames()) {
            var first = List.of(new Schedule.Turn(actor, Schedule.ALL, Move.STEP));
            trials.tally.add(runner.run(WrittenOrder.asFarAsItFits(first, plan.actorNames()), plainLens()), false);
        }
    }

    private void cover() {
        Long seed = plan.search().seed();
        Menu withFaults = plan.faults().isEmpty() ? Menu.STEPS_ONLY : Faults.anywhere(plan);
        if (seed != null) {
            sample(new Pct(seed), withFaults);
            return;
        }
        // The tree with faults holds the one without, but a finding that needs no fault is the better one.
        for (Menu menu : new LinkedHashSet<>(List.of(Menu.STEPS_ONLY, withFaults))) {
            lens = lens.offering(menu);
            Lens used;
            do {
                used = lens;
                try {
                    pass();
                } catch (Lens.TooCoarse coarse) {
                    lens = coarse.finer;
                }
            } while (!lens.equals(used));
        }
    }

    private void sample(Strategy strategy, Menu menu) {
        lens = lens.offering(menu);
        while (strategy.nextSchedule()) {
            Attempt attempt = trials.explore(strategy, lens);
            lens = probes.probe(attempt).granting(attempt.pacing().wishes());
        }
    }

    /** Searches the whole tree once. It may find that a finer lens is needed. */
    private void pass() {
        Plan.Search search = plan.search();
        TreeSearch tree = search.bruteForce()
                ? new BruteForce(search.preemptions())
                : search.preemptions() == Plan.Search.UNBOUNDED ? new Dpor() : new BoundedDpor(search.preemptions());
        Variations variations = new Variations(trials, comparison);
        SpotChecks spotChecks = new SpotChecks(comparison);
        Lens used = lens;
        orders = BigInteger.ZERO;
        while (tree.nextSchedule()) {
            Attempt attempt = trials.explore(tree, used);
            used.giveWayTo(used.granting(attempt.pacing().wishes()));
            used.giveWayTo(tree.wasRedundant() ? used : probes.probe(attempt));

            if (search.countOrders() && tree instanceof Dpor dpor) {
                orders = orders.add(dpor.ordersCovered());
            }
            if (attempt.end() != null && !search.bruteForce() && !tree.wasRedundant()) {
                Rivals rivals = Rivals.in(attempt, attempt.end());
                variations.tryEachPair(rivals);
                spotChecks.offer(rivals);
            }
        }
        triedEveryCombination = variations.tryCombinations();
        spotChecks.run();
    }

    private List<Bound> bounds() {
        Plan.Search search = plan.search();
        List<Bound> bounds = new ArrayList<>();
        if (search.preemptions() != Plan.Search.UNBOUNDED) {
            bounds.add(new Bound.Preemptions(search.preemptions()));
        }
        if (search.seed() != null) {
            bounds.add(new Bound.Sampled(search.seed()));
        }
        plan.faults().forEach((actor, faults) -> {
            if (faults.contains(Move.KILL)) {
                bounds.add(new Bound.Kills(actor, trials.tally.killModelled()));
            }
            List<IoError> errors = faults.stream()
                    .flatMap(fault -> fault instanceof Move.Fail fail ? Stream.of(fail.error()) : Stream.empty())
                    .toList();
            if (!errors.isEmpty()) {
                bounds.add(new Bound.Errors(actor, errors));
            }
        });
        if (trials.tally.hadStatesOnTheWay() && !search.bruteForce() && search.seed() == null) {
            if (plan.states() instanceof StatesToMeet.OfEach each) {
                bounds.add(new Bound.StatesOfEach(each.glob(), each.ignoring()));
            } else if (plan.states() instanceof StatesToMeet.Some) {
                bounds.add(new Bound.SomeStates());
            }
        }
        for (Modelled modelled : trials.tally.modelled()) {
            bounds.add(
                    modelled == Modelled.STALLS ? new Bound.Stalls(search.stall()) : new Bound.Granularity(modelled));
        }
        if (search.bruteForce()) {
            bounds.remove(new Bound.Granularity(Modelled.STEP_ORDER));
        }
        bounds.addAll(trials.tally.wentOn());
        if (!triedEveryCombination) {
            bounds.add(new Bound.MarksInPairs());
        }
        return bounds;
    }
}
