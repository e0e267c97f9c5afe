package dev.lockstep.harness.internal.ptrace;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A command's process tree and the one thread that may trace it. Whoever calls is the watchdog. */
final class TracedShell implements AutoCloseable {
    /** For what only the machine can hold up: starting a shell, and reaping what was killed. */
    private static final Duration KERNEL_PATIENCE = Duration.ofMinutes(2);

    private final ExecutorService tracer = Executors.newSingleThreadExecutor(work -> {
        var thread = new Thread(work, "lockstep-tracer");
        thread.setDaemon(true);
        return thread;
    });

    final RawFiles files = new RawFiles();
    final ProcessTree tree;

    /** @param stepped whether the command stops at its file operations */
    TracedShell(ShellCommand command, boolean stepped) {
        try {
            tree = call(() -> start(command, stepped), KERNEL_PATIENCE);
        } catch (TimeoutException | RuntimeException e) {
            // When the thread ends, the kernel kills whatever it still traces.
            tracer.shutdown();
            throw new IllegalStateException(
                    e instanceof TimeoutException ? "/bin/sh did not start" : e.getMessage(), e);
        }
    }

    private ProcessTree start(ShellCommand command, boolean stepped) {
        var started = new ProcessTree(command, files);
        try {
            Preparation.prepare(started, files, stepped);
            return started;
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
    }

    /** Does work on the tracing thread. After a timeout it is still running, until the tree is killed. */
    <T> T call(Supplier<T> work, Duration patience) throws TimeoutException {
        try {
            return tracer.submit(work::get).get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while tracing", e);
        }
    }

    /** Kills whatever is left, and returns once it has gone. */
    @Override
    public void close() {
        if (tracer.isShutdown()) {
            return;
        }
        tree.signalKill();
        Future<?> reaped = tracer.submit(() -> {
            tree.close();
            files.close();
        });
        tracer.shutdown();
        try {
            reaped.get(KERNEL_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger(TracedShell.class.getName())
                    .log(System.Logger.Level.WARNING, "a killed process has not ended", e);
        }
    }
}
