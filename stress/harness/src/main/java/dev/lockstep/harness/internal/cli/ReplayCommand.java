package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.trace.Schedule;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Run one schedule, and print its trace.")
final class ReplayCommand extends RaceCommand {
    @Option(
            names = "--schedule",
            required = true,
            paramLabel = "SCHEDULE",
            description = "The order of steps, such as 'a*3 b a:kill b*'.")
    String schedule = "";

    @Override
    Summary run(PlanBuilder plan, Race race, Progress progress) {
        return Explorer.replay(plan.build(race), Schedule.parse(schedule));
    }

    @Override
    boolean needsItsOwnProcessIds() {
        return Schedule.parse(schedule).dialect().has(Dialect.Option.PIDS);
    }

    @Override
    boolean isComplete(Summary summary) {
        return summary.reachedAnEnd();
    }
}
