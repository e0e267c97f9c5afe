package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.BoundedDpor;
import dev.lockstep.harness.internal.search.BruteForce;
import dev.lockstep.harness.internal.search.Dpor;
import dev.lockstep.harness.internal.search.Pct;
import dev.lockstep.harness.internal.search.Replay;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.Schedule;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Searches without a fault and then with each one, until a finding, the end of a budget, or the end of the space. */
public final class Explorer {
    private static final long RANDOM_SCHEDULES = 1000;
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Plan plan;
    private final Runner runner;
    private final List<String> gaps = new ArrayList<>();
    private final long start = System.nanoTime();
    private long lastProgress = start;
    private long schedules;
    private BigInteger orders = BigInteger.ZERO;
    private @Nullable Attempt latest;

    private Explorer(Plan plan, Runner runner) {
        this.plan = plan;
        this.runner = runner;
    }

    public static Summary search(Plan plan) {
        try (Runner runner = new Runner(plan)) {
            Explorer explorer = new Explorer(plan, runner);
            if (plan.seed == null) {
                explorer.exhaust();
            } else {
                explorer.sample(new Pct(plan.seed, plan.actors.size()));
            }
            runner.idle.forEach(actor -> explorer.gaps.add(actor + " was never seen to touch a file under the root"));
            Duration elapsed = explorer.elapsed();
            return explorer.summary(plan.bound(runner.killsModelled), elapsed, explorer.conclude());
        }
    }

    public static Summary replay(Plan plan, Schedule schedule) {
        try (Runner runner = new Runner(plan)) {
            Explorer explorer = new Explorer(plan, runner);
            Attempt attempt = runner.run(Replay.exactly(schedule, plan.actorNames()), null);
            explorer.schedules = 1;
            explorer.gaps.add("only one schedule was replayed");
            return explorer.summary(
                    runner.killsModelled ? "replay with a modelled kill" : "replay",
                    explorer.elapsed(),
                    attempt.finding());
        }
    }

    private void exhaust() {
        boolean goOn = exhaust(null);
        for (FaultSite site : List.copyOf(runner.sites)) {
            goOn = goOn && exhaust(site);
        }
    }

    private boolean exhaust(@Nullable FaultSite site) {
        int actors = plan.actors.size();
        Strategy strategy = plan.bruteForce
                ? new BruteForce(actors, plan.preemptions)
                : plan.preemptions == Plan.UNBOUNDED ? new Dpor(actors) : new BoundedDpor(actors, plan.preemptions);
        while (strategy.nextSchedule()) {
            if (!runOne(strategy, site)) {
                return false;
            }
            if (plan.countOrders
                    && strategy instanceof Dpor dpor
                    && (site == null || hadFault(requireNonNull(latest)))) {
                orders = orders.add(dpor.ordersCovered());
            }
        }
        return true;
    }

    private static boolean hadFault(Attempt attempt) {
        return attempt.trace().moves().stream().anyMatch(move -> move.fault() != null);
    }

    /** Takes the fault sites in rounds, so that any budget is spread over them. */
    private void sample(Pct strategy) {
        Deque<FaultSite> round = new ArrayDeque<>();
        while (strategy.nextSchedule()) {
            FaultSite site = round.poll();
            if (!runOne(strategy, site)) {
                return;
            }
            if (site == null) {
                round.addAll(runner.sites);
            }
        }
    }

    /** Returns whether the search may go on. */
    private boolean runOne(Strategy strategy, @Nullable FaultSite site) {
        boolean needsBudget = plan.seed != null && plan.time == null && plan.maxSchedules == Long.MAX_VALUE;
        if (schedules >= (needsBudget ? RANDOM_SCHEDULES : plan.maxSchedules)) {
            gaps.add("the schedule budget ran out");
            return false;
        }
        if (schedules > 0 && plan.time != null && elapsed().compareTo(plan.time) >= 0) {
            gaps.add("the time budget ran out");
            return false;
        }
        latest = runner.run(strategy, site);
        schedules++;
        if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
            lastProgress = System.nanoTime();
            plan.progress.accept(plan.name + ": " + schedules + (schedules == 1 ? " schedule in " : " schedules in ")
                    + elapsed().toSeconds() + " s"
                    + (site == null
                            ? ""
                            : ", now with " + site.fault() + " at step " + (site.nth() + 1) + " of "
                                    + plan.actorNames().get(site.actor())));
        }
        return latest.trouble() == null;
    }

    private @Nullable Finding conclude() {
        Attempt attempt = requireNonNull(latest);
        Trouble trouble = attempt.trouble();
        if (trouble == null) {
            // A search may never have shared a prefix between two schedules, and so never seen a step twice.
            return repeat(attempt);
        }
        boolean shrinkable = trouble.kind() == Finding.Kind.VIOLATION || trouble.kind() == Finding.Kind.DEADLOCK;
        return shrinkable ? new Shrinker(runner, plan.actorNames(), attempt).shrink() : attempt.finding();
    }

    private @Nullable Finding repeat(Attempt first) {
        Attempt second = runner.run(Replay.asFarAsItFits(first.schedule(), plan.actorNames()), null);
        try {
            for (int step = 0;
                    step < Math.min(first.events().size(), second.events().size());
                    step++) {
                second.events().get(step).checkRepeats(first.events().get(step));
            }
        } catch (Trouble nondeterministic) {
            return nondeterministic.with(second.trace());
        }
        return second.finding();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private Summary summary(String bound, Duration elapsed, @Nullable Finding finding) {
        runner.unmodelled.forEach(what -> gaps.add("not modelled: " + what));
        return new Summary(schedules, List.copyOf(gaps), bound, elapsed, finding, plan.countOrders ? orders : null);
    }
}
