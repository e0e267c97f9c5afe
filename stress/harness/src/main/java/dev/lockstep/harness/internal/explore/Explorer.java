package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.footprint.StatesToMeet;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.BruteForce;
import dev.lockstep.harness.internal.search.Dpor;
import dev.lockstep.harness.internal.search.Pct;
import dev.lockstep.harness.internal.search.Split;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.TreeSearch;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches until a finding, the end of a budget, or the end of the space. */
public final class Explorer {
    private static final int RUNS_TO_DIFFER = 8;

    private final Plan plan;
    private final Dialect dialect;
    private final Runner runner;
    private final Trials trials;
    private final Pass.Tools tools;
    private final Progress progress;
    private final Share share;
    private @Nullable Ladder ladder;
    private Lens lens;
    private BigInteger orders = BigInteger.ZERO;
    private boolean triedEveryCombination = true;

    private Explorer(Plan plan, Dialect dialect, Runner runner, Jobs jobs, Share share, Progress progress) {
        this.share = share;
        this.plan = plan;
        this.dialect = dialect;
        this.runner = runner;
        trials = new Trials(plan, runner, jobs, progress);
        this.progress = progress;
        tools = new Pass.Tools(
                trials,
                new Comparison(trials),
                new StallProbes(trials),
                new Cuts(trials, plan.search().bruteForce()));
        lens = Lens.plain(dialect);
    }

    public static Summary search(Plan plan, Progress progress) {
        return plan.search().weakens() ? Weakening.search(plan, progress) : search(plan, progress, trace -> {});
    }

    static Summary search(Plan plan, Progress progress, Consumer<RecordedTrace> listener) {
        try (Runner runner = new Runner(plan, listener)) {
            var share = new Share(plan.search().shard());
            return Restarts.search(plan, runner, progress, dialect -> search(plan, dialect, runner, share, progress));
        }
    }

    /** A sample learns from each schedule, and warm JVMs and fixed process ids are not to be shared. */
    private static Summary search(Plan plan, Dialect dialect, Runner runner, Share share, Progress progress) {
        boolean isSerial =
                plan.search().seed() != null || dialect.has(Dialect.Option.TRACED) || dialect.has(Dialect.Option.PIDS);
        for (int count = isSerial ? 1 : plan.search().jobs(); ; count = 1) {
            share.restart();
            try (var jobs = new Jobs(runner, count, progress)) {
                return new Explorer(plan, dialect, runner, jobs, share, progress).search();
            } catch (Jobs.Clashed clashed) {
                runner.loops.forget();
                progress.alone(String.valueOf(clashed.getMessage()));
            }
        }
    }

    public static Summary replay(Plan plan, Schedule schedule) {
        long start = System.nanoTime();
        try (Runner runner = new Runner(plan)) {
            Attempt attempt = runner.runWithSources(
                    WrittenOrder.exactly(schedule.turns(), plan.actorNames()).endingIn(schedule.cut()),
                    Lens.plain(schedule.dialect()));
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
                    attempt.blaming(Blame.find(runner, attempt)).finding(),
                    true,
                    attempt.end() != null,
                    tally.endings(),
                    plan.search().countOrders() ? BigInteger.ZERO : null,
                    attempt.trace(),
                    List.of(),
                    Ladder.NONE,
                    List.of());
        }
    }

    /** Whether a search ended on an actor that differs in run after run, and not on one that remembers its first. */
    public static boolean keepsDiffering(Summary summary) {
        if (summary.finding() == null || summary.finding().kind() != Finding.Kind.NONDETERMINISM) {
            return false;
        }
        RecordedTrace trace = (RecordedTrace) summary.finding().trace();
        try (Runner runner = new Runner(summary.plan())) {
            return Stream.generate(() -> runner.run(
                                    WrittenOrder.asFarAsItFits(trace.moves(), trace.actors()),
                                    Lens.plain(trace.dialect())))
                            .limit(RUNS_TO_DIFFER)
                            .map(attempt -> attempt.events().stream()
                                    .map(Event::signature)
                                    .toList())
                            .distinct()
                            .limit(2)
                            .count()
                    > 1;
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
        trials.jobs.close();
        if (!trials.tally.neverRan().isEmpty() && !trials.tally.hasHopelessActor()) {
            giveEachActorTheFirstTurn();
        }
        // A finding stands, whatever an actor does in the schedules that shrink it.
        runner.allowStartingAgain(false);
        List<Shrinker.Result> all = trials.findings.shrunk(failed);
        Shrinker.Result shrunk = all.isEmpty() ? null : all.get(0);
        List<Gap> gaps = new ArrayList<>(trials.gaps());
        gaps.addAll(trials.tally.neverRan());
        gaps.addAll(shrunk == null ? trials.tally.vacuity() : List.of());
        gaps.addAll(shrunk == null && gaps.isEmpty() ? runner.firstUses.gaps() : List.of());
        gaps.addAll(shrunk == null && gaps.isEmpty() ? LibraryHooks.gaps(runner, trials) : List.of());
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
                null,
                all.stream().skip(1).map(Shrinker.Result::finding).toList(),
                finishedPreemptions(gaps),
                List.of());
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
            trials.tally.add(
                    runner.run(WrittenOrder.asFarAsItFits(first, plan.actorNames()), Lens.plain(dialect)), false);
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
            boolean isCovered = false;
            while (!isCovered) {
                try {
                    isCovered = coverOwnPart();
                } catch (Lens.TooCoarse coarse) {
                    lens = coarse.finer;
                }
            }
        }
    }

    private void sample(Strategy strategy, Menu menu) {
        lens = lens.offering(menu);
        while (strategy.nextSchedule()) {
            try {
                Attempt attempt = trials.explore(strategy, lens);
                tools.cuts().tryIn(attempt);
                lens = tools.probes()
                        .probe(attempt, lens.granting(attempt.pacing().wishes()));
            } catch (Lens.TooCoarse coarse) {
                lens = coarse.finer;
            }
        }
    }

    private boolean coverOwnPart() {
        share.common().ifPresent(common -> pass(Optional.of(common)));
        return pass(share.beginOwnPart())
                .map(split -> share.endOwnPart(split, lens))
                .orElse(true);
    }

    /** Searches the tree once, and returns what has become of the split. It may find that a finer lens is needed. */
    private Optional<Split> pass(Optional<Split> split) {
        Plan.Search search = plan.search();
        TreeSearch tree = search.bruteForce()
                ? new BruteForce(search.preemptions())
                : search.preemptions() == Plan.Search.UNBOUNDED ? new Dpor() : new BoundedDpor(search.preemptions());
        split.ifPresent(tree::divide);
        boolean isOpenEnded = split.isEmpty()
                && tree instanceof Dpor
                && plan.budget().time() != null
                && plan.budget().schedules() == Long.MAX_VALUE;
        var tried = new Variations.Tried();
        ladder = isOpenEnded ? new Ladder(tools, lens, tried, progress) : null;
        orders = BigInteger.ZERO;
        tools.cuts().beginPass();
        trials.jobs.forget();
        var pass = new Pass(tools, tree, lens, tried);
        while (pass.advance(trials::explore)) {
            if (search.countOrders() && tree instanceof Dpor dpor) {
                orders = orders.add(dpor.ordersCovered());
            }
            if (ladder != null) {
                ladder.climb();
            }
        }
        triedEveryCombination = pass.triedEveryCombination();
        tools.cuts().endPass();
        return tree.split();
    }

    /** A bound counts as finished only with all the faults, and if nothing but time is missing. */
    private int finishedPreemptions(List<Gap> gaps) {
        boolean hasItsFaults = plan.faults().isEmpty() || !lens.menu().equals(Menu.STEPS_ONLY);
        return ladder != null && hasItsFaults && gaps.equals(List.of(Gap.of(Gap.Kind.TIME_BUDGET)))
                ? ladder.finished()
                : Ladder.NONE;
    }

    private List<Bound> bounds() {
        Plan.Search search = plan.search();
        List<Bound> bounds = new ArrayList<>(share.bound().stream().toList());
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
        search.dialect()
                .powerLoss()
                .ifPresent(model ->
                        bounds.add(new Bound.PowerCuts(model, tools.cuts().statesChecked())));
        if (trials.tally.hadStatesOnTheWay() && !search.bruteForce() && search.seed() == null) {
            if (plan.states() instanceof StatesToMeet.OfEach each) {
                bounds.add(new Bound.StatesOfEach(each.glob(), each.ignoring()));
            } else if (plan.states() instanceof StatesToMeet.Some) {
                bounds.add(new Bound.SomeStates());
            }
        }
        for (Modelled modelled : trials.tally.modelled()) {
            bounds.add(
                    modelled == Modelled.STALLS
                            ? new Bound.Stalls(search.dialect().stall())
                            : new Bound.Granularity(modelled));
        }
        if (runner.firstUses.wereLeftOut()) {
            bounds.add(new Bound.Granularity(Modelled.WARM_CACHES));
        }
        if (search.bruteForce()) {
            bounds.remove(new Bound.Granularity(Modelled.STEP_ORDER));
        }
        bounds.addAll(trials.tally.wentOn());
        bounds.addAll(trials.findings.bounds());
        if (!triedEveryCombination) {
            bounds.add(new Bound.MarksInPairs());
        }
        return bounds;
    }
}
