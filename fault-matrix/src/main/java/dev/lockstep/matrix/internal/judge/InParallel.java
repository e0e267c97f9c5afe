package dev.lockstep.matrix.internal.judge;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Works through a list on several threads. The first failure ends the work. */
public final class InParallel {
    private InParallel() {}

    public interface Task<T, R> {
        R apply(T item) throws IOException, InterruptedException;
    }

    public static <T, R> List<R> map(int jobs, List<T> items, Task<T, R> task, Consumer<R> inOrder)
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
