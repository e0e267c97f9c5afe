package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Reports;
import dev.lockstep.report.HtmlReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code explore} and {@code replay} share: the file, the output and the verdict. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class RaceCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "A TOML file with setup, check and [actors].")
    Path file;

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    @Option(names = "--out", paramLabel = "DIR", description = "Write the HTML timeline to DIR/index.html.")
    @Nullable
    Path out;

    @Option(
            names = "--patience",
            paramLabel = "TIME",
            defaultValue = "30s",
            converter = Durations.class,
            description = "How long setup, check, or an actor between two steps, may take. Default: ${DEFAULT-VALUE}.")
    Duration patience;

    @Option(
            names = "--max-steps",
            paramLabel = "N",
            defaultValue = "10000",
            description = "How many steps one schedule may have. Default: ${DEFAULT-VALUE}.")
    int maxSteps;

    @Option(
            names = "--scratch",
            paramLabel = "DIR",
            description = "Where the watched directory is made. Default: /dev/shm, else the temporary directory.")
    @Nullable
    Path scratch;

    abstract ExplorationResult run(Race race, Exploration exploration);

    /** Whether a result with no finding is a pass. */
    abstract boolean isComplete(ExplorationResult result);

    /** The trace to show when there is no finding. */
    abstract Optional<Trace> passingTrace(Race race);

    @Override
    public Integer call() {
        var race = new Race(RaceFile.read(file), patience);
        Exploration exploration = race.exploration().maxSteps(maxSteps).progress(this::tell);
        if (out != null) {
            exploration.reportTo(writableDirectory("--out", out));
        }
        if (scratch != null) {
            System.setProperty(
                    "lockstep.tmpdir", writableDirectory("--scratch", scratch).toString());
        }
        if (race.file.check().isEmpty()) {
            tell("warning: " + file + " has no check, so only a deadlock can fail it");
        }
        ExplorationResult result = run(race, exploration);
        Optional<Finding> finding = result.finding();
        Verdict verdict = finding.map(Verdict::of).orElse(isComplete(result) ? Verdict.PASSED : Verdict.INCONCLUSIVE);
        if (verdict == Verdict.UNUSABLE) {
            throw Abort.unusable(finding.orElseThrow().message());
        }
        var output = new Output(
                race,
                result,
                verdict,
                finding.map(Finding::trace).or(() -> passingTrace(race)).orElse(null));
        spec.commandLine().getOut().println(json ? output.json() : output.text());
        if (out != null) {
            writePage(out, race, finding.isPresent());
        }
        return verdict.exitCode;
    }

    private void writePage(Path directory, Race race, boolean found) {
        if (!found) {
            passingTrace(race)
                    .ifPresent(trace -> new Reports(directory).writeTimeline(race.name(), "", (RecordedTrace) trace));
        }
        tell("wrote " + HtmlReport.write(directory));
    }

    private void tell(String line) {
        Main.tell(spec.commandLine(), line);
    }

    /** Refuses a bad directory before the search and not after it. */
    private static Path writableDirectory(String option, Path directory) {
        try {
            if (Files.isWritable(Files.createDirectories(directory))) {
                return directory;
            }
        } catch (IOException e) {
            throw Abort.unusable(option + ": cannot make the directory " + directory);
        }
        throw Abort.unusable(option + ": cannot write in " + directory);
    }
}
