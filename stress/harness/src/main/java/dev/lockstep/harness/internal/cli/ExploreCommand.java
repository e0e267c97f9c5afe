package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "explore", description = "Try every order of the actors' file operations that matters.")
final class ExploreCommand extends RaceCommand {
    private static final Duration DEFAULT_TIME = Duration.ofSeconds(60);

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Stop after this long. Default: 60s, unless --max-schedules is given.")
    @Nullable
    Duration time;

    @Option(names = "--max-schedules", paramLabel = "N", description = "Stop after this many schedules.")
    @Nullable
    Long maxSchedules;

    @Option(
            names = "--preemptions",
            paramLabel = "N",
            description = "Cover only schedules that interrupt a running actor at most N times.")
    @Nullable
    Integer preemptions;

    @Option(
            names = "--stall",
            paramLabel = "TIME",
            converter = Durations.OrZero.class,
            description =
                    "How long an actor that could move may be held up, so that time-outs fire. 0 turns it off. Default: 30s.")
    Duration stall = Dialect.USUAL_STALL;

    @Option(names = "--seed", paramLabel = "N", description = "Sample random schedules. This is never exhaustive.")
    @Nullable
    Long seed;

    @Option(names = "--kill", paramLabel = "ACTOR", description = "Also kill this actor before each of its steps.")
    List<String> killed = new ArrayList<>();

    @Option(
            names = "--io-errors",
            paramLabel = "ACTOR",
            description = "Also fail each step of this actor with each error that its call can give.")
    List<String> failing = new ArrayList<>();

    @Override
    Summary run(PlanBuilder plan, Race race, Progress progress) {
        Duration budget = time == null && maxSchedules == null ? DEFAULT_TIME : time;
        if (budget != null) {
            plan.time(budget.minus(OwnNamespace.spent()));
            plan.timeEndsSchedules();
        }
        if (maxSchedules != null) {
            plan.maxSchedules(maxSchedules);
        }
        if (preemptions != null) {
            plan.preemptions(preemptions);
        }
        if (seed != null) {
            plan.random(seed);
        }
        plan.stall(stall);
        killed.forEach(plan::kills);
        failing.forEach(plan::errors);
        return Explorer.search(plan.build(race), progress);
    }

    @Override
    boolean isComplete(Summary summary) {
        return summary.exhausted();
    }
}
