package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "explore", description = "Try every order of the actors' file operations that matters.")
final class Explore extends RaceCommand {
    private static final Duration DEFAULT_TIME = Duration.ofSeconds(60);
    /** However short the budget, a schedule that has begun gets this long. */
    private static final Duration LEAST_FOR_A_SCHEDULE = Duration.ofSeconds(10);

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Start no schedule after this long. Default: 60s, unless --max-schedules is given.")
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

    @Option(names = "--seed", paramLabel = "N", description = "Sample random schedules. This is never exhaustive.")
    @Nullable
    Long seed;

    @Option(names = "--kill", paramLabel = "ACTOR", description = "Also kill this actor before each of its steps.")
    List<String> killed = new ArrayList<>();

    @Option(
            names = "--io-errors",
            paramLabel = "ACTOR",
            description = "Also fail each step of this actor with EIO, ENOSPC, EACCES and EMFILE.")
    List<String> failing = new ArrayList<>();

    @Override
    ExplorationResult run(Race race, Exploration exploration) {
        Duration budget = time == null && maxSchedules == null ? DEFAULT_TIME : time;
        if (budget != null) {
            exploration.timeBudget(budget).afterEachStep("time", state -> stopOverrun(race, budget, state));
        }
        if (maxSchedules != null) {
            exploration.maxSchedules(maxSchedules);
        }
        if (preemptions != null) {
            exploration.preemptions(preemptions);
        }
        if (seed != null) {
            exploration.random(seed);
        }
        killed.forEach(exploration::killAtEachStep);
        failing.forEach(exploration::errorAtEachStep);
        return exploration.run();
    }

    /** The explorer looks at the clock between schedules, and a loop that sleeps and retries never ends its own. */
    private static void stopOverrun(Race race, Duration budget, State state) {
        Duration spent = race.timeInSchedule();
        if (spent.compareTo(budget) > 0 && spent.compareTo(LEAST_FOR_A_SCHEDULE) > 0) {
            throw new Abort(
                    Verdict.INCONCLUSIVE,
                    "one schedule took the whole time budget, and was at "
                            + state.lastStep()
                                    .map(step ->
                                            "step " + step.number() + " (" + step.actor() + ": " + step.text() + ")")
                                    .orElse("its start")
                            + "; give a retry loop a bound, or raise --time");
        }
    }

    @Override
    boolean isComplete(ExplorationResult result) {
        return result.exhausted();
    }

    @Override
    Optional<Trace> passingTrace(Race race) {
        return Optional.empty();
    }
}
