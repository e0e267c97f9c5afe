package dev.lockstep.harness.internal.cli;

import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command that takes a race file. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract class FileCommand extends RaceCommand {
    @Parameters(paramLabel = "FILE", description = "A TOML file with setup, check and [actors].")
    Path file;

    @Override
    RaceFile raceFile() {
        return RaceFile.read(file);
    }

    @Override
    String replayCommand() {
        return "lockstep replay " + Output.shellWord(file.toString()) + typed("stay", "ignore");
    }
}
