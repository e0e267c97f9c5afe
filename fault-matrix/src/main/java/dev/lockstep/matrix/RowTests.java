package dev.lockstep.matrix;

import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.judge.Reports;
import dev.lockstep.matrix.internal.judge.Run;
import dev.lockstep.matrix.internal.judge.Shard;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.report.internal.MatrixResult;
import dev.lockstep.report.internal.RowResult;
import dev.lockstep.report.internal.Terminal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** One run of the matrix, a dynamic test at a time. */
final class RowTests {
    private final List<Row> all;
    private final Shard shard = Shard.parse(System.getProperty("lockstep.shard", ""));
    private final String reports;
    private final Judge judge;
    private final Map<String, RowResult> results = Collections.synchronizedMap(new TreeMap<>(Rows.ID_ORDER));

    RowTests(Config config) throws IOException, InterruptedException {
        reports = System.getProperty(
                "lockstep.reports", config.root().resolve("target/reports").toString());
        if (!reports.isEmpty()) {
            Reports.clear(Path.of(reports));
        }
        all = Rows.read(config, List.of());
        judge = Judge.open(config, Judge.Classes.THIS_JVM);
    }

    Stream<DynamicTest> stream() {
        return shard.of(all).stream()
                .map(row -> DynamicTest.dynamicTest(
                        row.id() + ": " + row.edit(), row.file().toUri(), () -> test(row)))
                .onClose(this::finish);
    }

    /** One at a time: with parallel execution JUnit may close the stream before its tests have run. */
    private synchronized void test(Row row) throws IOException, InterruptedException {
        results.put(row.id(), Run.notRun(row, "The row did not finish"));
        Optional<String> problem = judge.baselineProblem(row.test());
        RowResult result = problem.isPresent() ? Run.notRun(row, problem.get()) : judge.judge(row);
        results.put(row.id(), result);
        if (!result.killed()) {
            throw new AssertionError(Terminal.plain(
                    row.id() + " " + result.verdict() + ": " + row.edit() + "\n" + result.explanation()));
        }
    }

    private synchronized void finish() {
        judge.close();
        if (reports.isEmpty()) {
            return;
        }
        try {
            List<String> ids = all.stream().map(Row::id).toList();
            Reports.write(
                    Path.of(reports),
                    new MatrixResult(List.copyOf(results.values()), "", all.size(), shard.label(), ids));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
