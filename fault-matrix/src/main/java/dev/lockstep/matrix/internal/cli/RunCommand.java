package dev.lockstep.matrix.internal.cli;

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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run the rows' tests unpatched, then each with its patch, and write the reports.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(paramLabel = "ID", description = "The rows to run (default: all).")
    private List<String> ids = new ArrayList<>();

    @Mixin
    private final Selection selection = new Selection();

    @Override
    public Integer call() throws IOException, InterruptedException {
        int jobs = selection.jobs();
        Shard share = selection.shard();
        Path reports = invocation.reports(selection.out);
        boolean reported = selection.out != null || invocation.hasConfig();
        if (reported) {
            Reports.prepare(reports);
        }
        MatrixResult result;
        try {
            result = run(invocation.config(), share, jobs);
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

    private MatrixResult run(Config config, Shard share, int jobs) throws IOException, InterruptedException {
        String since = selection.since;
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
            try (Judge judge = Judge.open(config, selection.noBuild ? Judge.Classes.BUILT : Judge.Classes.BUILD)) {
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
