package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The timers of one process tree, and the time that it has got to. A tree that is wholly asleep meets nobody, so its
 * time may run ahead of the schedule's as far as its next step.
 */
public final class Timers {
    /** A time-out that is longer stands for none. */
    static final long FOR_EVER = TimeUnit.DAYS.toNanos(3650);

    private static final long BRIEF = TimeUnit.MILLISECONDS.toNanos(10);

    /** Go's monitor takes a processor from a thread that it finds in the same system call at two looks. */
    private static final int FREE_PAUSES = 2;

    /** A thread that has woken so often with nothing to show for it oversleeps more and more. */
    private static final int EXACT_WAKES = 2000;

    private static final Comparator<Timer> IN_ORDER = Comparator.<Timer>comparingLong(timer -> timer.deadline)
            .thenComparing(timer -> timer.task, Task.BY_ANCESTRY);

    private final ProcessTree tree;
    private final List<Timer> timers = new ArrayList<>();
    private final Map<Task, Integer> wakes = new HashMap<>();
    private final Map<Task, Integer> freePauses = new HashMap<>();
    private final Runnable moved;
    private long now;

    Timers(ProcessTree tree, long now, Runnable moved) {
        this.moved = moved;
        this.tree = tree;
        this.now = now;
    }

    public long now() {
        return now;
    }

    /** Begins a step, which the schedule takes at this time. */
    public void beginStep(long time) {
        now = Math.max(now, time);
        moved.run();
        wakes.clear();
        allowPauses();
    }

    public void allowPauses() {
        freePauses.clear();
    }

    /** Adds a timer that ends with the task. */
    public Timer after(long length, Task task, Timer.Kind kind, Runnable action) {
        return after(length, task, kind, () -> tree.isRunning(task), action);
    }

    Timer after(long length, Task task, Timer.Kind kind, BooleanSupplier isLive, Runnable action) {
        int idleWakes = wakes.getOrDefault(task, 0) - EXACT_WAKES;
        long least = idleWakes > 0 ? BRIEF << Math.min(idleWakes / 4, 32) : 0;
        var timer = new Timer(task, kind, now + Math.max(least, length), length, isLive, action);
        if (length < FOR_EVER) {
            timers.add(timer);
        }
        return timer;
    }

    public void cancel(Timer timer) {
        timers.remove(timer);
    }

    long remaining(Timer timer) {
        return Math.max(0, timer.deadline - now);
    }

    public boolean isEmpty() {
        timers.removeIf(timer -> !timer.isLive.getAsBoolean());
        return timers.isEmpty();
    }

    public Optional<Timer> first(Predicate<Timer> wanted) {
        return isEmpty() ? Optional.empty() : timers.stream().filter(wanted).min(IN_ORDER);
    }

    /** Whether a thread of the program waits for it, and surely none of its runtime. */
    public boolean isOwn(Timer timer) {
        return switch (timer.kind) {
            case SLEEP -> timer.length > 0;
            case WAIT, PAUSE -> timer.length > 0 && tree.isAlone(timer.task);
            case SIGNAL, REPEATED_SIGNAL -> false;
        };
    }

    /** Lets time pass until the timer fires. */
    public void fire(Timer timer) {
        now = Math.max(now, timer.deadline);
        moved.run();
        wakes.merge(timer.task, 1, Integer::sum);
        fireEarly(timer);
    }

    /** Lets a runtime's thread go on from a brief pause, a few times at each step, while no time passes. */
    public boolean endAPause() {
        Optional<Timer> pause = first(timer -> timer.kind == Timer.Kind.PAUSE
                && isBrief(timer)
                && freePauses.getOrDefault(timer.task, 0) < FREE_PAUSES);
        pause.ifPresent(timer -> {
            freePauses.merge(timer.task, 1, Integer::sum);
            fireEarly(timer);
        });
        return pause.isPresent();
    }

    /** Lets a runtime take the processor from a thread that keeps computing, as Python's and Go's do by such timers. */
    public boolean endABriefWait() {
        Optional<Timer> wait = first(timer -> !timer.sendsSignal() && isBrief(timer));
        wait.ifPresent(this::fireEarly);
        return wait.isPresent();
    }

    private boolean isBrief(Timer timer) {
        return timer.length <= BRIEF && !isOwn(timer);
    }

    private void fireEarly(Timer timer) {
        timers.remove(timer);
        timer.fired = true;
        timer.action.run();
    }
}
