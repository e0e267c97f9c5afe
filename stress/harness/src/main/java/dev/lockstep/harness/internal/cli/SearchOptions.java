package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.internal.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options that say what is searched. */
final class SearchOptions {
    private static final Duration DEFAULT_TIME = Duration.ofSeconds(60);
    private static final int MOST_JOBS_UNASKED = 8;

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

    @Option(
            names = "--power-loss",
            paramLabel = "MODEL",
            arity = "0..1",
            fallbackValue = "posix",
            preprocessor = OnlyAttached.class,
            description =
                    "Also cut the power after each step, and lose what was not synced. MODEL is posix (the default) or ext4.")
    @Nullable
    PowerLoss powerLoss;

    /** Without this, the file would be taken for the model in {@code --power-loss FILE}. */
    static final class OnlyAttached implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's signature
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            boolean isModel = !rest.isEmpty()
                    && Stream.of(PowerLoss.values())
                            .anyMatch(model -> model.name().equalsIgnoreCase(rest.peek()));
            if (" ".equals(info.get("separator")) && !isModel) {
                rest.push(PowerLoss.POSIX.name());
            }
            return false;
        }
    }

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description =
                    "Run this many schedules side by side, if none changes anything outside its own directories. Default: one for each processor, up to "
                            + MOST_JOBS_UNASKED + ".")
    int jobs = Math.min(MOST_JOBS_UNASKED, Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--shard",
            paramLabel = "K/N",
            description = "Search only part K of N. Give all the parts' --json results to lockstep merge.")
    String shard = "";

    @Option(
            names = "--weaken",
            description =
                    "After a pass, search again without each lock, sync, O_EXCL and RENAME_NOREPLACE, and say which the check"
                            + " defends. Each search gets the whole budget.")
    boolean weaken;

    @Option(names = "--keep-going", description = "Go on after a finding, and report each distinct one once.")
    boolean keepGoing;

    @Option(
            names = "--known",
            paramLabel = "TEXT",
            description = "Only count the findings whose message or race holds this text.")
    List<String> known = new ArrayList<>();

    Summary search(PlanBuilder plan, Race race, Progress progress) {
        if (known.stream().anyMatch(String::isBlank)) {
            throw Abort.unusable("an empty known text would match every finding");
        }
        plan.triage(new Plan.Triage(keepGoing, known));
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
        if (powerLoss != null) {
            plan.powerLoss(powerLoss);
        }
        if (weaken) {
            plan.weaken();
        }
        plan.stall(stall);
        plan.jobs(jobs);
        plan.shard(Shard.parse(shard));
        killed.forEach(plan::kills);
        failing.forEach(plan::errors);
        return Explorer.search(plan.build(race), progress);
    }
}
