package dev.lockstep.matrix.internal.judge;

import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs rows side by side: first every test unpatched, then every mutant. */
public record Run(Judge judge, int jobs, Consumer<RowResult> progress) {
    /** Returns a result for each row. If any test has a problem unpatched, every row is {@code not-run}. */
    public List<RowResult> of(List<Row> rows) throws IOException, InterruptedException {
        // Rows that share a test then find its result waiting.
        Set<String> tests = new HashSet<>();
        InParallel.map(
                jobs,
                rows.stream().filter(row -> tests.add(row.test())).toList(),
                judge::baselineProblem,
                problem -> {});
        List<Optional<String>> problems = InParallel.map(jobs, rows, judge::baselineProblem, problem -> {});
        if (problems.stream().allMatch(Optional::isEmpty)) {
            return InParallel.map(jobs, rows, judge::judge, progress);
        }
        return IntStream.range(0, rows.size())
                .mapToObj(at -> notRun(rows.get(at), problems.get(at).orElse("")))
                .toList();
    }

    public static RowResult notRun(Row row, String reason) {
        return Judge.result(row, Verdict.NOT_RUN, reason, "");
    }
}
