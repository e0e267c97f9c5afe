package dev.lockstep.harness.internal.jvm;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The idle workers of this JVM, most recently used first. */
final class WorkerPool {
    private static final int MOST_IDLE = 6;
    private static final Deque<Worker> IDLE = new ArrayDeque<>();

    private WorkerPool() {}

    /** Prefers the worker that last ran this actor, since it has that code loaded and compiled. */
    static synchronized Worker take(List<String> classPath, String actor) throws IOException {
        Worker chosen = null;
        for (Worker worker : IDLE) {
            boolean better = chosen == null || (worker.lastActor.equals(actor) && !chosen.lastActor.equals(actor));
            if (better && worker.classPath.equals(classPath) && worker.isUsable()) {
                chosen = worker;
            }
        }
        if (chosen == null) {
            chosen = Worker.start(classPath);
        } else {
            IDLE.remove(chosen);
            chosen.forgetStderr();
        }
        chosen.lastActor = actor;
        return chosen;
    }

    static synchronized void giveBack(Worker worker) {
        IDLE.push(worker);
        if (IDLE.size() > MOST_IDLE) {
            IDLE.removeLast().kill();
        }
    }
}
