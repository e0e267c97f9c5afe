package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.TreeSearch;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the schedules of one search within its budget, and gathers their gaps. */
final class Trials {
    private static final long RANDOM_SCHEDULES = 1000;

    /** After a gap only a finding is left to hope for. That is worth so many more schedules, or this part of the time. */
    private static final long SCHEDULES_AFTER_A_GAP = 500;

    private static final long TIME_AFTER_A_GAP_DIVISOR = 6;

    final Tally tally;
    final Findings findings;
    final Jobs jobs;
    private final Plan plan;
    private final Runner runner;
    private final Progress progress;
    private final Set<Gap> gaps = new LinkedHashSet<>();

    private Duration lastReport = Duration.ZERO;
    private @Nullable Moment firstGap;
    private @Nullable Attempt latest;
    private long schedules;

    private record Moment(long schedules, Duration elapsed) {}

    /** Ends a search early: on trouble, at the end of a budget, or when it can no longer pass. */
    static final class Halt extends RuntimeException {
        final transient @Nullable Attempt failed;

        Halt(@Nullable Attempt failed) {
            super(null, null, false, false);
            this.failed = failed;
        }
    }

    Trials(Plan plan, Runner runner, Jobs jobs, Progress progress) {
        this.jobs = jobs;
        this.plan = plan;
        this.runner = runner;
        this.progress = progress;
        tally = new Tally(plan.actorNames());
        findings = new Findings(plan.triage(), runner);
    }

    /** Runs one of the search's own schedules. */
    Attempt explore(Strategy strategy, Lens lens) {
        Plan.Budget budget = plan.budget();
        boolean needsBudget =
                plan.search().seed() != null && budget.time() == null && budget.schedules() == Long.MAX_VALUE;
        if (schedules >= (needsBudget ? RANDOM_SCHEDULES : budget.schedules())) {
            throw halt(Gap.of(Gap.Kind.SCHEDULE_BUDGET));
        }
        if (tally.hasHopelessActor() || (budget.wantsVerdict() && hasLookedEnoughSinceAGap())) {
            throw new Halt(null);
        }
        if (schedules > 0) {
            checkTime();
        }
        schedules++;
        if (strategy instanceof TreeSearch tree) {
            jobs.lookAhead(tree, lens);
        }
        latest = run(strategy, lens, true);
        report(lens);
        return latest;
    }

    /** Runs a schedule that ends in a power cut. It is not counted, and it is no finding if the cut does not fit. */
    Attempt cut(Strategy strategy, Lens lens) {
        checkTime();
        report(lens);
        Attempt attempt = jobs.run(strategy, lens, false);
        return attempt.trouble() != null && attempt.trouble().kind() == Finding.Kind.MISFIT
                ? attempt
                : judge(attempt, false);
    }

    private void report(Lens lens) {
        if (elapsed().minus(lastReport).compareTo(progress.interval()) >= 0) {
            lastReport = elapsed();
            progress.searching(schedules, lastReport, !lens.menu().equals(Menu.STEPS_ONLY));
        }
    }

    void checkTime() {
        Duration time = plan.budget().time();
        if (time != null && elapsed().compareTo(time) >= 0) {
            throw halt(Gap.of(Gap.Kind.TIME_BUDGET));
        }
    }

    private boolean hasLookedEnoughSinceAGap() {
        Duration time = plan.budget().time();
        return firstGap != null
                && (schedules - firstGap.schedules() >= SCHEDULES_AFTER_A_GAP
                        || (time != null
                                && elapsed()
                                                .minus(firstGap.elapsed())
                                                .compareTo(time.dividedBy(TIME_AFTER_A_GAP_DIVISOR))
                                        > 0));
    }

    /** Runs a schedule that is not counted. */
    Attempt run(Strategy strategy, Lens lens) {
        return run(strategy, lens, false);
    }

    /** Runs a schedule with stalls beyond the bound. Whatever goes wrong in it is no finding. */
    Attempt probe(Strategy strategy, Lens lens) {
        checkTime();
        Attempt attempt = runner.probe(strategy, lens);
        jobs.vet(attempt);
        haltIfGivenUp(attempt);
        return attempt;
    }

    /** Runs a schedule again with other times, so that what holds a time differs, as what holds a process id does. */
    Attempt repeatOffBeat(Attempt first) {
        return judge(runner.runOffBeat(first.again(), first.lens()), false);
    }

    /** Returns the same schedule as run in the search's own root, whose path the files may hold. */
    Attempt atHome(Attempt attempt) {
        return attempt.site().isAside() ? repeat(attempt) : attempt;
    }

    /** Runs a schedule again, and halts unless it takes the same steps. */
    Attempt repeat(Attempt first) {
        Attempt second = runner.run(first.again(), first.lens());
        int common = Math.min(first.events().size(), second.events().size());
        try {
            IntStream.range(0, common)
                    .forEach(step -> second.events()
                            .get(step)
                            .checkRepeats(first.events().get(step)));
        } catch (Trouble nondeterministic) {
            return judge(second.failingWith(nondeterministic), false);
        }
        return judge(second, false);
    }

    private Attempt run(Strategy strategy, Lens lens, boolean counted) {
        return judge(jobs.run(strategy, lens, counted), counted);
    }

    private Attempt judge(Attempt attempt, boolean counted) {
        jobs.vet(attempt);
        tally.add(attempt, counted);
        haltIfGivenUp(attempt);
        if (attempt.trouble() == null && attempt.pacing().wishes().options().contains(Dialect.Option.FOLDERS)) {
            // Otherwise their meeting would be a gap.
            attempt.lens()
                    .giveWayTo(attempt.lens().speaking(attempt.lens().dialect().with(Dialect.Option.FOLDERS)));
        }
        for (Gap gap : attempt.gaps()) {
            if (isNew(gap) && (gap.kind() != Gap.Kind.SHARED_OUTSIDE || meetOutsideAgain(attempt))) {
                met(gap);
            }
        }
        if (attempt.trouble() != null && !findings.absorbs(attempt)) {
            throw new Halt(attempt);
        }
        return attempt;
    }

    private void haltIfGivenUp(Attempt attempt) {
        for (Gap gap : attempt.gaps()) {
            if (gap.kind() == Gap.Kind.LONG_SCHEDULE || gap.kind() == Gap.Kind.TIME_BUDGET) {
                latest = null;
                throw halt(gap);
            }
        }
    }

    /** A cache that one actor fills and another reads, such as Python's, is shared in the first run only. */
    private boolean meetOutsideAgain(Attempt attempt) {
        return runner.run(attempt.again(), attempt.lens()).gaps().stream()
                .anyMatch(gap -> gap.kind() == Gap.Kind.SHARED_OUTSIDE);
    }

    /** Details hold names that may differ in each run, so only the first few of a kind are kept. */
    private boolean isNew(Gap gap) {
        long alike = gaps.stream()
                .filter(known -> known.kind() == gap.kind() && known.actor().equals(gap.actor()))
                .count();
        return !gaps.contains(gap) && alike < (gap.kind() == Gap.Kind.UNMODELLED ? 5 : 1);
    }

    void met(Gap gap) {
        gaps.add(gap);
        progress.met(gap);
        firstGap = firstGap == null ? new Moment(schedules, elapsed()) : firstGap;
    }

    private Halt halt(Gap why) {
        gaps.add(why);
        return new Halt(null);
    }

    List<Gap> gaps() {
        return List.copyOf(gaps);
    }

    @Nullable
    Attempt latest() {
        return latest;
    }

    long schedules() {
        return schedules;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - runner.start());
    }
}
