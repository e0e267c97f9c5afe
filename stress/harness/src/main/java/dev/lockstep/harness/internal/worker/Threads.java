package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Callers;
import dev.lockstep.harness.internal.ptrace.Mail;
import dev.lockstep.harness.internal.ptrace.process.ThreadTag;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** The threads of a traced worker, by the labels under which its tracer knows them. The main thread's is 0. */
final class Threads {
    private final Map<Long, Thread> byLabel = new ConcurrentHashMap<>(Map.of(0L, Thread.currentThread()));
    private final Set<Thread> ofLibraries = ConcurrentHashMap.newKeySet();
    private final AtomicLong labels = new AtomicLong();
    private final Queue<Error> errors = new ConcurrentLinkedQueue<>();

    private long lastOfEarlierJobs;

    /** Starts the thread that tells the tracer at which line another one stands. */
    void answerQuestions() {
        var thread = new Thread(this::answer, "lockstep-sources");
        thread.setDaemon(true);
        thread.start();
    }

    private void answer() {
        DataInputStream questions = Post.answers();
        try {
            for (String line = ""; Post.send(Mail.SOURCE, line); ) {
                Thread thread = byLabel.get(questions.readLong());
                line = thread == null ? "" : Callers.lineOf(thread.getStackTrace());
            }
        } catch (IOException harnessIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    void starting(Thread thread) {
        ThreadTag.Owner owner = ThreadTag.Owner.PROGRAM;
        if (Callers.startsACleaner()) {
            owner = ThreadTag.Owner.RUNTIME;
        } else if (Origin.ofInitializer().equals(Optional.of(Origin.LIBRARY))) {
            owner = ThreadTag.Owner.LIBRARY;
            ofLibraries.add(thread);
        }
        long label = labels.incrementAndGet();
        byLabel.put(label, thread);
        Post.send(Mail.STARTS, new ThreadTag(label, owner).toString());
    }

    boolean anyStarted() {
        return labels.get() > 0;
    }

    /** Such a thread would go on beside the one that its library starts once that is loaded again. */
    boolean anyOfALibrary() {
        return ofLibraries.stream().anyMatch(Thread::isAlive);
    }

    void beginJob() {
        lastOfEarlierJobs = labels.get();
        byLabel.values().removeIf(thread -> !thread.isAlive());
        errors.clear();
        Thread.setDefaultUncaughtExceptionHandler(this::uncaught);
    }

    private void uncaught(Thread thread, Throwable thrown) {
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace(System.err);
        if (thrown instanceof Error error) {
            errors.add(error);
        }
    }

    /** The first error that has ended a thread of this job. A JVM would only print it, but it may be an assertion. */
    Optional<Error> firstError() {
        return Optional.ofNullable(errors.peek());
    }

    /** Waits as a JVM does after its main method, but not for threads that can never go on, such as an idle pool's. */
    void awaitThoseThatAreNoDaemons() {
        boolean mayEnd = awaitsAny(false) && Post.send(Mail.LINGERS, "");
        while (mayEnd && awaitsAny(true)) {
            mayEnd = Post.send(Mail.LINGERS, "");
        }
    }

    /** An earlier job's thread counts only if it has been given work, which shows once all have come to rest. */
    private boolean awaitsAny(boolean hasRested) {
        return byLabel.entrySet().stream().anyMatch(each -> {
            Thread thread = each.getValue();
            boolean isLeftOver = hasRested
                    && each.getKey() <= lastOfEarlierJobs
                    && thread.getState() == Thread.State.WAITING
                    && !ofLibraries.contains(thread);
            return each.getKey() != 0 && thread.isAlive() && !thread.isDaemon() && !isLeftOver;
        });
    }
}
