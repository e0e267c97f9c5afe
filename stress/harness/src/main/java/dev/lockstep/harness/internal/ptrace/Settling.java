package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree.Event;
import dev.lockstep.harness.internal.ptrace.process.Quiescence;
import dev.lockstep.harness.internal.ptrace.time.Timer;
import dev.lockstep.harness.internal.ptrace.time.Timers;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Runs a tree until it can do no more by itself, and lets its time pass. */
final class Settling {
    /** Most trees are at rest within this many looks. After that, looking less often leaves the core to the actor. */
    private static final int EAGER_LOOKS = 20;

    private static final long PAUSE_NANOS = 50_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000;

    /** In hundredths of a second of a task's own time. */
    private static final long NOTABLE = 5;

    private static final long TIME_SLICE = 20;

    private static final long MOST_COMPUTING = 200;

    /** A tree that has not stirred by then never will. */
    static final long END_OF_TIME = TimeUnit.DAYS.toNanos(20 * 365);

    private final ProcessTree tree;
    private final CallQueue queue;
    private final Timers timers;
    private final Quiescence quiescence;
    private final Owner owner;
    private long reported;
    private boolean wasSolo;

    /** Whoever runs the tree. */
    interface Owner {
        boolean isOver();

        /** Whether a wait may be for an answer that takes real time. */
        boolean talksToAServer();

        default void unmodelled(String what) {}

        /** Is called at rest, and returns whether it has set a task going. */
        default boolean stir() {
            return false;
        }

        /** Whether it holds a task that {@link #stir} may set going. */
        default boolean holdsATask() {
            return false;
        }

        default void signalled() {}

        /** A task has computed for so long, with no call. */
        default void computing(long nanos) {}
    }

    Settling(ProcessTree tree, RawFiles files, CallQueue queue, Timers timers, Owner owner) {
        this.tree = tree;
        this.queue = queue;
        this.timers = timers;
        this.owner = owner;
        quiescence = new Quiescence(tree, files);
    }

    /** Lets no time pass. */
    void settle() {
        do {
            wasSolo = awaitRest();
            queue.solo.end();
        } while (!owner.isOver() && (owner.stir() || timers.endAPause()));
    }

    /** Whether the last rest came with the next step of the only task that had run. */
    boolean wasSolo() {
        return wasSolo;
    }

    /** Fires the timers that are due, as far as they are wanted. */
    void fireDue(Predicate<Timer> wanted) {
        for (Optional<Timer> due = firstDue(wanted); due.isPresent(); due = firstDue(wanted)) {
            fire(due.get());
        }
    }

    private Optional<Timer> firstDue(Predicate<Timer> wanted) {
        return owner.isOver()
                ? Optional.empty()
                : timers.first(timer -> timer.deadline <= timers.now() && wanted.test(timer));
    }

    /** Fires one timer after another, and returns whether one of them led to what is awaited before the horizon. */
    boolean passTime(long horizon, Predicate<Timer> hasLedToIt) {
        long latest = Math.min(horizon, END_OF_TIME);
        while (!owner.isOver()) {
            Timer next = timers.first(timer -> timer.deadline <= latest).orElse(null);
            if (next == null) {
                return false;
            }
            if (!(owner.talksToAServer() && stirsWithin(next.deadline - timers.now()))) {
                fire(next);
            }
            if (hasLedToIt.test(next)) {
                break;
            }
        }
        return true;
    }

    private void fire(Timer timer) {
        timers.fire(timer);
        if (timer.sendsSignal()) {
            owner.signalled();
        }
        settle();
    }

    private boolean stirsWithin(long realNanos) {
        for (long start = System.nanoTime(); System.nanoTime() - start < realNanos && tree.isAlive(); ) {
            Event event = tree.poll();
            if (event != null) {
                queue.handle(event);
                settle();
                return true;
            }
            LockSupport.parkNanos(LONGEST_PAUSE_NANOS);
        }
        return !tree.isAlive();
    }

    /**
     * With no call waiting and no timer there is nothing to do at rest, so it waits for the tree to go on. Returns whether a {@link Solo} has ended the wait.
     */
    private boolean awaitRest() {
        quiescence.restart();
        int looks = 0;
        while (!owner.isOver()) {
            Event event = queue.isEmpty() && timers.isEmpty() && !owner.holdsATask() ? tree.await() : tree.poll();
            if (event == null && quiescence.isReached()) {
                event = tree.poll();
                if (event == null) {
                    return false;
                }
            }
            if (event != null) {
                queue.handle(event);
                if (queue.solo.isPlayedBy(event.task()) && queue.of(event.task()) != null) {
                    return true;
                }
                quiescence.restart();
                looks = 0;
            } else if (++looks < EAGER_LOOKS) {
                Libc.call(Syscall.SCHED_YIELD, 0, 0, 0);
            } else {
                minding(quiescence.computed());
                LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NANOS, PAUSE_NANOS * (looks / EAGER_LOOKS)));
            }
        }
        return false;
    }

    /** A task that keeps computing may be waiting for one that sleeps, or that is held. */
    private void minding(long computed) {
        reported = Math.min(reported, computed);
        if (computed >= NOTABLE && computed > reported) {
            owner.computing(TimeUnit.MILLISECONDS.toNanos(10 * (computed - reported)));
            reported = computed;
        }
        if (computed > MOST_COMPUTING && queue.isEmpty()) {
            timers.first(timer -> true).ifPresent(timers::fire);
            quiescence.restart();
        } else if (computed > MOST_COMPUTING) {
            owner.unmodelled("had a thread or process that kept computing while another was at a file operation");
            quiescence.giveUp();
        } else if (computed > TIME_SLICE && timers.endABriefWait()) {
            quiescence.restart();
        }
    }
}
