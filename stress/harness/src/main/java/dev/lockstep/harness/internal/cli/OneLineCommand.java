package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.ptrace.process.ProcessIds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "race",
        description =
                "Race some commands in a fresh folder. Each end must be one that they can reach one after another.")
final class OneLineCommand extends RaceCommand {
    private static final int MOST_COMMANDS = 5;

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "Up to five shell commands, which become the actors a, b and so on.")
    List<String> commands = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Start from a copy of this folder. Default: an empty one.")
    @Nullable
    Path from;

    @Option(names = "--setup", paramLabel = "COMMAND", description = "Run this first, in the fresh folder.")
    String setup = "";

    @Option(
            names = "--observe",
            paramLabel = "COMMAND",
            description = "What this prints is the outcome. Default: the names, kinds and contents.")
    String observe = "";

    @Option(names = "--save", paramLabel = "FILE", description = "Also write all this to a new race file.")
    @Nullable
    Path save;

    @Option(names = "--schedule", paramLabel = "SCHEDULE", description = "Run only this order of steps.")
    @Nullable
    String schedule;

    @Mixin
    SearchOptions options = new SearchOptions();

    @Override
    RaceFile raceFile() {
        if (commands.size() > MOST_COMMANDS || commands.stream().anyMatch(String::isBlank)) {
            throw Abort.unusable("race takes up to " + MOST_COMMANDS + " commands, each in quotes and none empty");
        }
        Map<String, String> actors = new LinkedHashMap<>();
        for (String command : commands) {
            String name = Character.toString('a' + actors.size());
            actors.put(name, RaceFile.checked("command " + name, command));
        }
        Map<String, List<String>> given = new LinkedHashMap<>();
        RaceFile.OPTIONS.stream()
                .filter(name -> !valuesOf(name).isEmpty())
                .forEach(name -> given.put(name, valuesOf(name)));
        var race = new RaceFile(
                "race",
                null,
                from == null ? null : from.toAbsolutePath(),
                RaceFile.checked("--setup", setup),
                "",
                RaceFile.checked("--observe", observe),
                actors,
                given);
        // The run in a PID namespace is the second.
        if (save != null && !ProcessIds.repeat()) {
            race.save(save);
        }
        return race;
    }

    @Override
    Summary run(PlanBuilder plan, Race race, Progress progress) {
        return options.search(plan, race, progress);
    }

    @Override
    @Nullable
    String schedule() {
        return schedule;
    }

    @Override
    String replayCommand() {
        return save != null
                ? "lockstep replay " + Output.shellWord(save.toString())
                : "lockstep race" + typed("from", "setup", "observe", "stay", "ignore")
                        + commands.stream()
                                .map(command -> " " + Output.shellWord(command))
                                .collect(Collectors.joining());
    }
}
