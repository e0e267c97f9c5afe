package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A command's process tree and the one thread that may trace it. Whoever calls is the watchdog. */
public final class TracedShell implements AutoCloseable {
    /** For what only the machine can hold up: starting a shell, and reaping what was killed. */
    private static final Duration KERNEL_PATIENCE = Duration.ofMinutes(2);

    /** Output is kept in memory, on /dev/shm, which a runaway loop would fill before its patience ran out. */
    private static final long MAX_OUTPUT_BYTES = 256 << 20;

    private static final long LOOK_EVERY_MILLIS = 50;

    private final ExecutorService tracer = Executors.newSingleThreadExecutor(work -> {
        var thread = new Thread(work, "lockstep-tracer");
        thread.setDaemon(true);
        return thread;
    });

    public final RawFiles files = new RawFiles();
    public final ProcessTree tree;
    private final ShellCommand command;

    private final Deadline deadline;
    private final ProcessIds ids;
    private @Nullable Future<?> last;

    /** The filter says at which calls the command stops. Its place is that among the trees of its schedule. */
    public TracedShell(ShellCommand command, List<Long> filter, int place, Deadline deadline) {
        ids = new ProcessIds(place);
        this.command = command;
        this.deadline = deadline;
        try {
            tree = call(() -> start(filter), KERNEL_PATIENCE, Deadline.NONE);
        } catch (TimeoutException | RuntimeException e) {
            // When the thread ends, the kernel kills whatever it still traces.
            tracer.shutdown();
            throw new IllegalStateException(
                    e instanceof TimeoutException ? "/bin/sh did not start" : e.getMessage(), e);
        }
    }

    private ProcessTree start(List<Long> filter) {
        Processors.stayHere();
        ProcessIds.keepCapabilitiesBack();
        var started = new ProcessTree(command, files);
        try {
            Preparation.prepare(
                    started, files, filter, command.stdout().getFileName().hashCode());
            return started;
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
    }

    /** Does work on the tracing thread. After a timeout, whose message says why, it runs until the tree is killed. */
    public <T> T call(Supplier<T> work, Duration patience) throws TimeoutException {
        return call(work, patience, deadline);
    }

    /** Whether the tree is there, and no call has been given up in the middle. */
    public boolean isIdle() {
        return !tracer.isShutdown() && (last == null || last.isDone());
    }

    /** Starts work on the tracing thread that later calls wait for. */
    public void begin(Runnable work) {
        tracer.execute(work);
    }

    /** For a tree that outlives the schedule which started it. */
    public <T> T call(Supplier<T> work, Duration patience, Deadline latest) throws TimeoutException {
        try {
            Future<T> submitted = tracer.submit(() -> ids.during(work));
            last = submitted;
            return await(submitted, patience, latest);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while tracing", e);
        }
    }

    private <T> T await(Future<T> work, Duration patience, Deadline latest)
            throws ExecutionException, InterruptedException, TimeoutException {
        long start = System.nanoTime();
        while (true) {
            try {
                return work.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                latest.check();
                if (command.stdout().toFile().length()
                                + command.stderr().toFile().length()
                        > MAX_OUTPUT_BYTES) {
                    throw new TimeoutException("printed more than " + (MAX_OUTPUT_BYTES >> 20) + " MiB");
                }
                if (System.nanoTime() - start > patience.toNanos()) {
                    throw new TimeoutException("ran for " + patience.toMillis() / 1000.0 + " s");
                }
            }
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
