package dev.lockstep.harness.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.ptrace.process.ProcessIds;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.report.HtmlReport;
import dev.lockstep.report.JunitXml;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code race}, {@code explore} and {@code replay} share: the file, the output and the verdict. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class RaceCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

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

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the result as JUnit XML.")
    @Nullable
    Path junit;

    @Option(
            names = "--stay",
            paramLabel = "ACTOR",
            description = "Hold this actor's exit back until the others have ended.")
    List<String> staying = new ArrayList<>();

    @Option(
            names = "--ignore",
            paramLabel = "GLOB",
            description = "Leave these paths out of the outcome that serial runs judge.")
    List<String> ignored = new ArrayList<>();

    abstract RaceFile raceFile();

    /** Is null for a search. */
    abstract @Nullable String schedule();

    /** What a user types to run one schedule, but for that schedule. */
    abstract String replayCommand();

    /** Searches. */
    Summary run(PlanBuilder plan, Race race, Progress progress) {
        throw new IllegalStateException("This command only replays");
    }

    /** What was typed for an option. A flag has one empty value. */
    List<String> valuesOf(String name) {
        OptionSpec option = spec.commandLine().getParseResult().matchedOption("--" + name);
        if (option == null) {
            return List.of();
        }
        return option.arity().max() == 0 ? List.of("") : option.originalStringValues();
    }

    String typed(String... names) {
        return Stream.of(names)
                .flatMap(name -> valuesOf(name).stream()
                        .map(value -> " --" + name + (value.startsWith("-") ? "=" : " ") + Output.shellWord(value)))
                .collect(Collectors.joining());
    }

    @Override
    public Integer call() {
        RaceFile file = raceFile();
        List<String> more = optionsOnlyIn(file);
        if (!more.isEmpty()) {
            List<String> arguments = new ArrayList<>(arguments());
            arguments.addAll(1, more);
            return Main.run(spec.commandLine().getOut(), spec.commandLine().getErr(), arguments.toArray(String[]::new));
        }
        var race = new Race(file, patience, ignored);
        PlanBuilder plan = prepare(race);
        String typed = schedule();
        Schedule schedule = typed == null ? null : Schedule.parse(typed);
        if (schedule != null && schedule.dialect().has(Dialect.Option.PIDS) && !ProcessIds.repeat()) {
            return runAgain(
                    OwnNamespace.ifPossible()
                            .orElseThrow(() ->
                                    Abort.unusable("@pids needs a PID namespace, and unshare cannot make one here")),
                    Duration.ZERO);
        }
        Summary summary;
        try (LiveProgress progress = new LiveProgress(race.name(), spec.commandLine(), Screen.showsErrors())) {
            summary = schedule == null ? run(plan, race, progress) : Explorer.replay(plan.build(race), schedule);
        }
        Optional<OwnNamespace> namespace =
                Explorer.keepsDiffering(summary) ? OwnNamespace.ifPossible() : Optional.empty();
        if (namespace.isPresent()) {
            tell(race.name() + ": an actor is nondeterministic, so the search begins again with fixed process ids");
            return runAgain(namespace.get(), summary.elapsed());
        }
        if (summary.finding() == null && race.observedNothing()) {
            tell("warning: observe never printed anything on standard output, so every end looked the same");
        }
        return report(
                race, summary, Verdict.of(summary, schedule == null ? summary.exhausted() : summary.reachedAnEnd()));
    }

    /** What is typed wins over the file. */
    private List<String> optionsOnlyIn(RaceFile file) {
        return file.options().entrySet().stream()
                .filter(option -> spec.findOption("--" + option.getKey()) != null
                        && valuesOf(option.getKey()).isEmpty())
                .flatMap(option -> option.getValue().stream()
                        .map(value -> "--" + option.getKey()
                                + (value.isEmpty()
                                                && spec.findOption("--" + option.getKey())
                                                                .arity()
                                                                .min()
                                                        == 0
                                        ? ""
                                        : "=" + value)))
                .toList();
    }

    /** Refuses what is wrong before the search, and not after it. */
    private PlanBuilder prepare(Race race) {
        PlanBuilder plan = race.plan();
        plan.maxSteps(maxSteps);
        staying.forEach(plan::keepAlive);
        if (out != null) {
            writableDirectory("--out", out);
        }
        if (junit != null) {
            writableDirectory("--junit", requireNonNull(junit.toAbsolutePath().getParent()));
        }
        if (scratch != null) {
            System.setProperty(
                    "lockstep.tmpdir", writableDirectory("--scratch", scratch).toString());
        }
        Path from = race.file.from();
        if (from != null && !Files.isDirectory(from)) {
            throw Abort.unusable(from + " is no folder to start from");
        }
        if (!ignored.isEmpty() && !"".equals(race.file.observe())) {
            throw Abort.unusable(
                    "ignore leaves paths out of the tree that serial runs judge, so it needs observe = true, or no --observe");
        }
        ignored.forEach(RaceCommand::checkGlob);
        if (race.file.check().isEmpty() && race.file.observe() == null) {
            tell("warning: " + race.name() + " has no check, so only a deadlock can fail it");
        }
        if (ProcessIds.repeat()) {
            plan.processIdsRepeat();
        }
        return plan;
    }

    private static void checkGlob(String glob) {
        try {
            FileSystems.getDefault().getPathMatcher("glob:" + glob);
        } catch (PatternSyntaxException e) {
            throw Abort.unusable("--ignore: " + glob + " is no glob: " + e.getDescription());
        }
    }

    private int report(Race race, Summary summary, Verdict verdict) {
        for (Gap gap : summary.gaps()) {
            if (gap.kind() == Gap.Kind.NEVER_RAN) {
                throw Abort.unusable(Wording.of(gap));
            }
        }
        if (verdict == Verdict.UNUSABLE) {
            throw Abort.unusable(requireNonNull(summary.finding()).message());
        }
        var output = new Output(summary, verdict, race.commands());
        spec.commandLine()
                .getOut()
                .println(json ? output.result().toJson() : output.text(replayCommand(), Screen.width()));
        if (junit != null) {
            JunitXml.write(junit, output.eachResult());
        }
        if (out != null) {
            writePage(new Reports(out), summary);
        }
        return verdict.exitCode;
    }

    private List<String> arguments() {
        return requireNonNull(spec.commandLine().getParent()).getParseResult().originalArgs();
    }

    private int runAgain(OwnNamespace namespace, Duration spent) {
        return namespace.run(spec.commandLine(), arguments(), spent);
    }

    private void writePage(Reports reports, Summary summary) {
        reports.writeExploration(summary);
        RecordedTrace passed = summary.finding() == null ? summary.replayed() : null;
        if (passed != null) {
            reports.writeTimeline(summary.plan().name(), "", passed);
        }
        // A replay exhausts nothing, and has its verdict all the same.
        tell("wrote "
                + (passed == null
                        ? HtmlReport.writeJudged(reports.directory())
                        : HtmlReport.write(reports.directory())));
    }

    private void tell(String line) {
        Main.tell(spec.commandLine(), line);
    }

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
