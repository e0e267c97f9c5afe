package dev.lockstep.matrix.internal.judge;

import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.output.HeldOutput;
import dev.lockstep.matrix.internal.output.Proposal;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.StaleException;
import dev.lockstep.matrix.internal.trial.CommandTrials;
import dev.lockstep.matrix.internal.trial.Isolation;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Trial;
import dev.lockstep.matrix.internal.trial.Trials;
import dev.lockstep.matrix.internal.trial.Workspace;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives rows their verdicts. */
public final class Judge implements AutoCloseable {
    /** Where the compiled project comes from. */
    public enum Classes {
        BUILD,
        BUILT,
        THIS_JVM
    }

    private static final int KEPT_CHARACTERS = 20_000;

    /** A test in the module that the patch belongs to. */
    private record Subject(Trials trials, String test) {}

    /** What {@code record} learnt. {@code refusal} is empty if a row with this text is killed. */
    public record Recording(String failsWith, String failure, String refusal) {}

    private final Config config;
    private final Classes classes;
    private final Workspace workspace = new Workspace();
    private final Confirmation confirmation;
    private final Map<Object, Trials> trialsBySection = new HashMap<>();
    private final Map<Subject, Confirmation.Baseline> baselines = new ConcurrentHashMap<>();

    private Judge(Config config, Classes classes) {
        this.config = config;
        this.classes = classes;
        confirmation = new Confirmation(config.independent());
    }

    public static Judge open(Config config, Classes classes) throws IOException, InterruptedException {
        var judge = new Judge(config, classes);
        try {
            if (classes == Classes.BUILD && config.mode() instanceof Config.JavaMode java) {
                build(config, java, judge.workspace);
            }
            return judge;
        } catch (IOException | InterruptedException | RuntimeException e) {
            judge.close();
            throw e;
        }
    }

    /** Runs each of the project's own build commands. */
    public static void build(Config config, Config.JavaMode java, Workspace workspace)
            throws IOException, InterruptedException {
        for (String command :
                java.modules().stream().map(Config.JavaModule::build).distinct().toList()) {
            Optional<String> failure =
                    command.isBlank() ? Optional.empty() : JavaTrials.build(config, command, workspace);
            if (failure.isPresent()) {
                throw new BaselineException("The build command failed:\n" + shortened(failure.get()));
            }
        }
    }

    /** A module costs nothing until a row patches it. */
    private synchronized Trials trialsOf(String path) throws IOException, InterruptedException {
        Object section = config.mode() instanceof Config.JavaMode java
                ? java.moduleOf(config.root().resolve(path))
                : config.mode();
        Trials trials = trialsBySection.get(section);
        if (trials == null) {
            trials = section instanceof Config.JavaModule module
                    ? new JavaTrials(
                            config,
                            module,
                            workspace,
                            classes == Classes.THIS_JVM ? JavaTrials.Setting.HOSTED : JavaTrials.Setting.PLAIN)
                    : new CommandTrials(config, (Config.CommandMode) section, workspace);
            trialsBySection.put(section, trials);
        }
        return trials;
    }

    private Subject subject(Row row) throws IOException, InterruptedException {
        return new Subject(trialsOf(row.patches().get(0).path()), row.test());
    }

    /** Runs a row's test unpatched, unless that has been done, and says what is wrong unless it passes. */
    public Optional<String> baselineProblem(Row row) throws IOException, InterruptedException {
        Subject subject = subject(row);
        Confirmation.Baseline baseline = baselines.get(subject);
        if (baseline == null) {
            try (Trial trial = subject.trials().prepare(row.test(), List.of())) {
                baseline = confirmation.baseline(trial, subject.trials().isolations());
            }
            baselines.put(subject, baseline.brief());
        }
        return problem(row.test(), baseline.outcome());
    }

    public static Optional<String> problem(String test, Outcome outcome) {
        String what = switch (outcome.kind()) {
            case PASSED -> "";
            case FAILED -> test + " fails without any patch";
            case MISSING -> test + " does not exist";
            case SKIPPED -> test + " is skipped, so it can kill nothing";
            case UNCOMPILABLE -> "The project does not build without any patch";
            case CRASHED, TIMED_OUT -> test + " does not finish without any patch";
        };
        return what.isEmpty() ? Optional.empty() : Optional.of(what + ":\n" + shortened(outcome.text()));
    }

    /** The verdict of a row whose test has no {@link #baselineProblem}. */
    public RowResult judge(Row row) throws IOException, InterruptedException {
        Subject subject = subject(row);
        Confirmation.Baseline baseline = baselines.get(subject);
        try (Trial trial = subject.trials().prepare(row.test(), row.apply(config.root()))) {
            Confirmation.Ruling ruling = confirmation.rule(
                    trial, baseline == null ? Isolation.SHARED : baseline.isolation(), row.failsWith());
            String modelled = ruling.modelled().isEmpty() && baseline != null
                    ? baseline.outcome().modelled()
                    : ruling.modelled();
            return result(row, ruling.verdict(), ruling.message(), modelled);
        } catch (StaleException e) {
            return result(row, Verdict.STALE, String.valueOf(e.getMessage()), "");
        }
    }

    /** Judges edits that the working tree holds already, and proposes the text if none is given. */
    public Recording record(String test, List<FileEdit> edits, @Nullable String failsWith)
            throws IOException, InterruptedException {
        Trials trials = trialsOf(edits.get(0).path());
        List<FileEdit> undo = edits.stream()
                .filter(each -> each.before() != null || config.mode() instanceof Config.CommandMode)
                .map(FileEdit::reversed)
                .toList();
        try (Trial trial = trials.prepare(test, undo).reversed()) {
            Confirmation.Baseline without = confirmation.baseline(trial, trials.isolations());
            Outcome with = trial.patched(without.isolation());
            if (with.kind() == Outcome.Kind.UNCOMPILABLE) {
                return new Recording("", with.text(), "the project does not build with the edit");
            }
            Optional<String> problem = problem(test, without.outcome());
            if (problem.isPresent()) {
                throw new BaselineException(problem.get());
            }
            if (with.kind() == Outcome.Kind.CRASHED) {
                return new Recording("", with.text(), test + " reaches no verdict with the edit");
            }
            if (with.kind() != Outcome.Kind.FAILED) {
                return new Recording("", with.text(), test + " does not fail with the edit");
            }
            String passing = without.outcome().text();
            String expected = (failsWith != null
                            ? failsWith
                            : Proposal.of(HeldOutput.removeFrom(with.evidence(), passing), passing))
                    .strip();
            if (expected.isEmpty()) {
                return new Recording(
                        "", with.text(), "the failure has no message that a passing run lacks; give it one");
            }
            Confirmation.Ruling ruling = confirmation.rule(trial, without.isolation(), expected);
            String refusal = switch (ruling.verdict()) {
                case KILLED -> "";
                case WRONG_REASON -> "the test does not fail with '" + expected + "'";
                default -> "the row would be " + ruling.verdict().label();
            };
            return new Recording(expected, ruling.message(), refusal);
        }
    }

    static RowResult result(Row row, Verdict verdict, String message, String modelled) {
        return new RowResult(
                row.id(),
                row.edit(),
                row.test(),
                verdict.label(),
                shortened(message),
                verdict.advice(),
                row.failsWith(),
                modelled,
                row.diff());
    }

    public static String shortened(String text) {
        int[] all = text.strip().codePoints().toArray();
        int half = KEPT_CHARACTERS / 2;
        return all.length <= KEPT_CHARACTERS
                ? text.strip()
                : new String(all, 0, half) + "\n[" + (all.length - KEPT_CHARACTERS) + " characters left out]\n"
                        + new String(all, all.length - half, half);
    }

    @Override
    public synchronized void close() {
        workspace.close();
        trialsBySection.values().forEach(Trials::close);
    }
}
