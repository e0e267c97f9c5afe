package dev.lockstep.matrix;

import dev.lockstep.internal.Shard;
import dev.lockstep.internal.Terminal;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.judge.Reports;
import dev.lockstep.matrix.internal.judge.Run;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Fingerprint;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.report.MatrixResult;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;

/** One run of the matrix, a dynamic test at a time. */
final class RowTests {
    private final Config config;
    private final List<Row> all;
    private final Shard shard = Shard.configured();
    private final String reports;
    private final String fingerprint;
    private final Map<String, RowResult> results = new HashMap<>();
    private @Nullable Judge judge;
    private boolean closed;

    RowTests(Config config) throws IOException {
        this.config = config;
        reports = System.getProperty(
                "lockstep.reports", config.root().resolve("target/reports").toString());
        if (!reports.isEmpty()) {
            Reports.prepare(Path.of(reports));
        }
        all = Rows.read(config, List.of());
        fingerprint = Fingerprint.of(config, shard);
    }

    Stream<DynamicTest> stream() {
        return shard.of(all).stream()
                .map(row -> DynamicTest.dynamicTest(
                        row.id() + ": " + row.edit(), row.file().toUri(), () -> test(row)))
                .onClose(this::finish);
    }

    private synchronized void test(Row row) throws IOException, InterruptedException {
        RowResult result = Run.notRun(row, "The row did not finish");
        try {
            if (judge == null) {
                judge = Judge.open(config, Judge.Classes.THIS_JVM);
            }
            Optional<String> problem = judge.baselineProblem(row);
            result = problem.isPresent() ? Run.notRun(row, problem.get()) : judge.judge(row);
        } finally {
            results.put(row.id(), result);
            // With parallel execution, JUnit may close the stream before its tests have run.
            if (closed) {
                finish();
            }
        }
        if (!result.killed()) {
            throw new AssertionError(Terminal.plain(
                    row.id() + " " + result.verdict() + ": " + row.edit() + "\n" + result.explanation()));
        }
    }

    private synchronized void finish() {
        closed = true;
        if (judge != null) {
            judge.close();
            judge = null;
        }
        if (reports.isEmpty()) {
            return;
        }
        List<String> ids = all.stream().map(Row::id).toList();
        List<RowResult> rows =
                ids.stream().filter(results::containsKey).map(results::get).toList();
        try {
            Reports.write(Path.of(reports), new MatrixResult(rows, "", all.size(), shard.label(), ids, fingerprint));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
