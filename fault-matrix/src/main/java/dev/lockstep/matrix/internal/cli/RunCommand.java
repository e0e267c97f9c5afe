package dev.lockstep.matrix.internal.cli;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Shard;
import dev.lockstep.matrix.internal.judge.BaselineException;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.judge.Reports;
import dev.lockstep.matrix.internal.judge.Run;
import dev.lockstep.matrix.internal.judge.Verdict;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Changes;
import dev.lockstep.matrix.internal.rows.Fingerprint;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.report.MatrixResult;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run the rows' tests unpatched, then each with its patch, and write the reports.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(paramLabel = "ID", description = "The rows to run (default: all).")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the reports go (default: target/reports beside the configuration).")
    private @Nullable Path out;

    @Option(
            names = "--since",
            paramLabel = "REF",
            description = "Only rows whose patch, source or test changed since this git revision.")
    private @Nullable String since;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description =
                    "Rows to work on at once (default: the number of CPUs, at most 8). Patched tests take turns unless the"
                            + " configuration has independent = true.")
    private int jobs = Math.min(8, Runtime.getRuntime().availableProcessors());

    @Option(names = "--shard", paramLabel = "K/N", description = "Only the Kth of N shares of the rows; see merge.")
    private String shard = "";

    @Option(names = "--no-build", description = "Skip the build command of a [java] project.")
    private boolean noBuild;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (jobs < 1 || jobs > 256) {
            throw new BadInputException("--jobs must be from 1 to 256");
        }
        Shard share = Shard.parse(shard);
        Path reports = invocation.reports(out);
        boolean reported = out != null || invocation.hasConfig();
        if (reported) {
            Reports.prepare(reports);
        }
        MatrixResult result;
        try {
            result = run(invocation.config(), share);
        } catch (IOException | RuntimeException e) {
            if (reported) {
                Reports.write(reports, new MatrixResult(List.of(), Main.describe(e), 0, share.label(), List.of(), ""));
            }
            throw e;
        }
        Reports.write(reports, result);
        if (!result.problem().isEmpty()) {
            invocation.print(result.problem());
        }
        invocation.print(result.summary() + ". Report: " + reports.resolve("index.html"));
        return exitCode(result);
    }

    static int exitCode(MatrixResult result) {
        if (result.rows().stream().anyMatch(row -> row.verdict().equals(Verdict.NOT_RUN.label()))) {
            return Main.BASELINE;
        }
        return result.passed() ? Main.PASSED : Main.FAILED;
    }

    private MatrixResult run(Config config, Shard share) throws IOException, InterruptedException {
        List<Row> selected = Rows.read(config, ids);
        if (since != null) {
            int all = selected.size();
            selected = Changes.since(config, since).affected(selected);
            invocation.print("--since " + since + " leaves out " + (all - selected.size()) + " of " + all + " rows.");
        }
        String fingerprint = Fingerprint.of(config, share);
        List<Row> rows = share.of(selected);
        List<RowResult> results = List.of();
        String problem = "";
        if (rows.isEmpty()) {
            invocation.print(
                    selected.isEmpty()
                            ? "No row's patch, source or test changed since " + since + "."
                            : "This shard has no rows.");
        } else {
            try (Judge judge = Judge.open(config, noBuild ? Judge.Classes.BUILT : Judge.Classes.BUILD)) {
                results = new Run(judge, jobs, invocation::print).of(rows);
                problem = results.stream()
                        .filter(row -> row.verdict().equals(Verdict.NOT_RUN.label())
                                && !row.message().isEmpty())
                        .map(RowResult::message)
                        .distinct()
                        .collect(Collectors.joining("\n\n"));
            } catch (BaselineException e) {
                results = rows.stream().map(row -> Run.notRun(row, "")).toList();
                problem = Main.describe(e);
            }
        }
        return new MatrixResult(
                results,
                problem,
                Rows.count(config),
                share.label(),
                selected.stream().map(Row::id).toList(),
                fingerprint);
    }
}
