package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.stepper.Wire;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Runs a program's shutdown hooks, and deletes what it has left to {@code deleteOnExit}, while those can still take
 * steps. A hook that a library adds as one of its classes is initialized belongs to the JVM, and waits for its end.
 */
final class ShutdownHooks {
    private final Queue<Thread> ofProgram = new ConcurrentLinkedQueue<>();
    private final Queue<Thread> ofJvm = new ConcurrentLinkedQueue<>();
    private final Collection<?> toDelete =
            (Collection<?>) JdkStatics.read("java.io.DeleteOnExitHook", "files").orElseGet(ArrayList::new);
    private volatile boolean cameFromAClass;
    private volatile boolean hasOneOfALibrary;

    /** What the JDK would do at an exit, and now will not. */
    record Due(List<Thread> threads, List<File> files) {
        boolean isEmpty() {
            return threads.isEmpty() && files.isEmpty();
        }

        @SuppressWarnings("DoNotCall") // This thread takes the place of the hook's own.
        void run(boolean onTheirThreads) {
            for (Thread hook : threads) {
                try {
                    if (onTheirThreads) {
                        hook.start();
                    } else {
                        hook.run();
                    }
                } catch (RuntimeException | Error e) {
                    hook.getUncaughtExceptionHandler().uncaughtException(hook, e);
                }
            }
            threads.forEach(ShutdownHooks::await);
            files.forEach(File::delete);
        }
    }

    void added(Thread hook) {
        Optional<Origin> initializing = Origin.ofInitializer();
        boolean ofTheProgram = initializing.orElse(Origin.PROGRAM) == Origin.PROGRAM;
        (ofTheProgram ? ofProgram : ofJvm).add(hook);
        if (initializing.equals(Optional.of(Origin.LIBRARY))) {
            hasOneOfALibrary = true;
        }
        if (ofTheProgram && initializing.isPresent()) {
            cameFromAClass = true;
        }
    }

    /** Whether this job ends without a library's hook that a real exit would run. */
    boolean putsOneOff(Wire.Job job) {
        return hasOneOfALibrary && !job.lastJob();
    }

    /** Returns, once, whether a class of the program has to be initialized again in order to add its hook again. */
    boolean takeNeedsReload() {
        boolean needs = cameFromAClass;
        cameFromAClass = false;
        return needs;
    }

    /** A file outside the root, such as a library that was unpacked there, may be needed for as long as the JVM lives. */
    Due take(Wire.Job job) {
        boolean jvmEnds = job.lastJob();
        List<Thread> threads = new ArrayList<>();
        for (Queue<Thread> hooks : jvmEnds ? List.of(ofJvm, ofProgram) : List.of(ofProgram)) {
            for (Thread hook = hooks.poll(); hook != null; hook = hooks.poll()) {
                if (Runtime.getRuntime().removeShutdownHook(hook)) {
                    threads.add(hook);
                }
            }
        }
        List<File> files = new ArrayList<>();
        for (Object name : List.copyOf(toDelete)) {
            var file = new File(name.toString());
            if (Path.of(name.toString()).toAbsolutePath().normalize().startsWith(job.root())) {
                files.add(0, file);
                toDelete.remove(name);
            }
        }
        return new Due(threads, files);
    }

    /** For a JVM that ends without the JDK's own shutdown. */
    void deleteTheRest() {
        List<File> files = new ArrayList<>();
        toDelete.forEach(name -> files.add(0, new File(name.toString())));
        files.forEach(File::delete);
    }

    private static void await(Thread hook) {
        try {
            hook.join();
        } catch (InterruptedException e) {
            await(hook);
        }
    }
}
