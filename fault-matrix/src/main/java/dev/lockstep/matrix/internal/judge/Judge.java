package dev.lockstep.matrix.internal.judge;

import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.StaleException;
import dev.lockstep.matrix.internal.trial.CommandTrials;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Trials;
import dev.lockstep.matrix.internal.trial.Workspace;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Gives rows their verdicts. */
public final class Judge implements AutoCloseable {
    /** Where the compiled project comes from. */
    public enum Classes {
        BUILD,
        BUILT,
        THIS_JVM
    }

    private static final int KEPT_CHARACTERS = 20_000;

    private final Config config;
    private final Trials trials;
    private final Map<String, Outcome> baselines = new ConcurrentHashMap<>();

    private Judge(Config config, Trials trials) {
        this.config = config;
        this.trials = trials;
    }

    public static Judge open(Config config, Classes classes) throws IOException, InterruptedException {
        var workspace = new Workspace();
        try {
            if (config.mode() instanceof Config.CommandMode mode) {
                return new Judge(config, new CommandTrials(config, mode, workspace));
            }
            var mode = (Config.JavaMode) config.mode();
            Optional<String> failure =
                    classes == Classes.BUILD ? JavaTrials.build(config, mode, workspace) : Optional.empty();
            if (failure.isPresent()) {
                throw new BaselineException("The build command failed:\n" + shortened(failure.get()));
            }
            return new Judge(config, new JavaTrials(config, mode, workspace, classes == Classes.THIS_JVM));
        } catch (IOException | InterruptedException | RuntimeException e) {
            workspace.close();
            throw e;
        }
    }

    public Trials trials() {
        return trials;
    }

    /** Runs a test unpatched, once, and says what is wrong unless it passes. */
    public Optional<String> baselineProblem(String test) throws IOException, InterruptedException {
        Outcome outcome = baselines.get(test);
        if (outcome == null) {
            outcome = trials.run(test, List.of());
            baselines.put(test, outcome);
        }
        return problem(test, outcome);
    }

    /** What is wrong with this outcome of an unpatched test, unless it passed. */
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
        Outcome outcome;
        try {
            outcome = trials.run(row.test(), row.apply(config.root()));
        } catch (StaleException e) {
            return result(row, Verdict.STALE, String.valueOf(e.getMessage()), "");
        }
        Verdict verdict = switch (outcome.kind()) {
            case FAILED -> row.expects(outcome.text()) ? Verdict.KILLED : Verdict.WRONG_REASON;
            case PASSED, SKIPPED, MISSING -> Verdict.SURVIVED;
            case CRASHED -> Verdict.WRONG_REASON;
            case UNCOMPILABLE -> Verdict.UNCOMPILABLE;
            case TIMED_OUT -> Verdict.TIMEOUT;
        };
        String message = outcome.kind() == Outcome.Kind.PASSED ? "The test passed with the patch" : outcome.text();
        // A failure may come before the test says that it is modelled.
        String modelled = outcome.modelled().isEmpty()
                ? baselines.getOrDefault(row.test(), outcome).modelled()
                : outcome.modelled();
        return result(row, verdict, message, modelled);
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

    private static String shortened(String text) {
        int[] all = text.strip().codePoints().toArray();
        int half = KEPT_CHARACTERS / 2;
        return all.length <= KEPT_CHARACTERS
                ? text.strip()
                : new String(all, 0, half) + "\n[" + (all.length - KEPT_CHARACTERS) + " characters left out]\n"
                        + new String(all, all.length - half, half);
    }

    @Override
    public void close() {
        trials.close();
    }
}
