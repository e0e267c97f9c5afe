package dev.lockstep.harness.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.ptrace.process.ProcessIds;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.report.HtmlReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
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

    abstract Summary run(PlanBuilder plan, Race race, Progress progress);

    boolean needsItsOwnProcessIds() {
        return false;
    }

    /** Whether a result with no finding is a pass. */
    abstract boolean isComplete(Summary summary);

    @Override
    public Integer call() {
        var race = new Race(RaceFile.read(file), patience);
        PlanBuilder plan = race.plan();
        plan.maxSteps(maxSteps);
        Reports reports = out == null ? null : new Reports(writableDirectory("--out", out));
        if (scratch != null) {
            System.setProperty(
                    "lockstep.tmpdir", writableDirectory("--scratch", scratch).toString());
        }
        if (race.file.check().isEmpty()) {
            tell("warning: " + file + " has no check, so only a deadlock can fail it");
        }
        if (needsItsOwnProcessIds() && !ProcessIds.repeat()) {
            return runAgain(
                    OwnNamespace.ifPossible()
                            .orElseThrow(() ->
                                    Abort.unusable("@pids needs a PID namespace, and unshare cannot make one here")),
                    Duration.ZERO);
        }
        if (ProcessIds.repeat()) {
            plan.processIdsRepeat();
        }
        Summary summary = run(plan, race, Wording.progress(race.name(), this::tell));
        Optional<OwnNamespace> namespace =
                Explorer.keepsDiffering(summary) ? OwnNamespace.ifPossible() : Optional.empty();
        if (namespace.isPresent()) {
            tell(race.name() + ": an actor is nondeterministic, so the search begins again with fixed process ids");
            return runAgain(namespace.get(), summary.elapsed());
        }
        for (Gap gap : summary.gaps()) {
            if (gap.kind() == Gap.Kind.NEVER_RAN) {
                throw Abort.unusable(Wording.of(gap));
            }
        }
        Verdict verdict = Verdict.of(summary, isComplete(summary));
        if (verdict == Verdict.UNUSABLE) {
            throw Abort.unusable(requireNonNull(summary.finding()).message());
        }
        var output = new Output(summary, verdict);
        spec.commandLine().getOut().println(json ? output.json() : output.text());
        if (reports != null) {
            writePage(reports, summary);
        }
        return verdict.exitCode;
    }

    private int runAgain(OwnNamespace namespace, Duration spent) {
        CommandLine top = requireNonNull(spec.commandLine().getParent());
        return namespace.run(spec.commandLine(), top.getParseResult().originalArgs(), spent);
    }

    private void writePage(Reports reports, Summary summary) {
        reports.writeExploration(summary);
        if (summary.finding() == null && summary.replayed() != null) {
            reports.writeTimeline(summary.plan().name(), "", summary.replayed());
        }
        tell("wrote " + HtmlReport.write(reports.directory()));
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
