package dev.lockstep.matrix.internal.judge;

import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs rows side by side: first every test unpatched, then every mutant. */
public record Run(Judge judge, int jobs, Consumer<RowResult> progress) {
    /** Returns a result for each row. If any test has a problem unpatched, every row is {@code not-run}. */
    public List<RowResult> of(List<Row> rows) throws IOException, InterruptedException {
        // Rows that share a test then find its result waiting.
        Set<String> tests = new HashSet<>();
        inParallel(rows.stream().filter(row -> tests.add(row.test())).toList(), judge::baselineProblem, problem -> {});
        List<Optional<String>> problems = inParallel(rows, judge::baselineProblem, problem -> {});
        if (problems.stream().allMatch(Optional::isEmpty)) {
            return inParallel(rows, judge::judge, progress);
        }
        return IntStream.range(0, rows.size())
                .mapToObj(at -> notRun(rows.get(at), problems.get(at).orElse("")))
                .toList();
    }

    public static RowResult notRun(Row row, String reason) {
        return Judge.result(row, Verdict.NOT_RUN, reason, "");
    }

    private interface Task<T, R> {
        R apply(T item) throws IOException, InterruptedException;
    }

    private <T, R> List<R> inParallel(List<T> items, Task<T, R> task, Consumer<R> inOrder)
            throws IOException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(jobs);
        try {
            List<Future<R>> futures = items.stream()
                    .map(item -> threads.submit(() -> task.apply(item)))
                    .toList();
            List<R> results = new ArrayList<>();
            for (Future<R> future : futures) {
                results.add(future.get());
                inOrder.accept(future.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            threads.shutdownNow();
            threads.awaitTermination(1, TimeUnit.MINUTES);
        }
    }
}
