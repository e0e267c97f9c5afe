package dev.lockstep.harness.internal.jvm;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The idle workers of one kind, most recently used first. */
final class WorkerPool<W> {
    /** Enough for three actors in a job on each processor. */
    private static final int MOST_IDLE = 3 * Math.max(2, Runtime.getRuntime().availableProcessors());

    private final Deque<Idle<W>> idle = new ArrayDeque<>();
    private final Consumer<W> end;

    private record Idle<W>(W worker, List<String> classPath, String lastActor) {}

    WorkerPool(Consumer<W> end) {
        this.end = end;
    }

    /** Prefers the worker that last ran this actor, since it has that code loaded and compiled. */
    synchronized Optional<W> take(List<String> classPath, String actor, Predicate<W> fits) {
        Optional<Idle<W>> chosen = idle.stream()
                .filter(each -> each.classPath().equals(classPath) && fits.test(each.worker()))
                .min(Comparator.comparing(each -> !each.lastActor().equals(actor)));
        chosen.ifPresent(idle::remove);
        return chosen.map(Idle::worker);
    }

    synchronized void giveBack(W worker, List<String> classPath, String actor) {
        idle.push(new Idle<>(worker, classPath, actor));
        if (idle.size() > MOST_IDLE) {
            end.accept(idle.removeLast().worker());
        }
    }
}
