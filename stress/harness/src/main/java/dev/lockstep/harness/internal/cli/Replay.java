package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Trace;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Run one schedule, and print its trace.")
final class Replay extends RaceCommand {
    @Option(
            names = "--schedule",
            required = true,
            paramLabel = "SCHEDULE",
            description = "The order of steps, such as 'a*3 b a:kill b*'.")
    String schedule = "";

    @Override
    ExplorationResult run(Race race, Exploration exploration) {
        return exploration.replay(schedule);
    }

    @Override
    boolean isComplete(ExplorationResult result) {
        return true;
    }

    @Override
    Optional<Trace> passingTrace(Race race) {
        return race.lastTrace();
    }
}
