package dev.lockstep.harness.internal.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Run one schedule, and print its trace.")
final class ReplayCommand extends FileCommand {
    @Option(
            names = "--schedule",
            required = true,
            paramLabel = "SCHEDULE",
            description = "The order of steps, such as 'a*3 b a:kill b*'.")
    String schedule = "";

    @Override
    String schedule() {
        return schedule;
    }
}
