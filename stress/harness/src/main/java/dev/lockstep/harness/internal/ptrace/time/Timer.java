package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.ThreadTag;
import java.util.function.BooleanSupplier;

/** Something that happens to a task at a virtual time. */
public final class Timer {
    public final Kind kind;
    public final long deadline;
    final Task task;
    final long length;
    final BooleanSupplier isLive;
    final Runnable action;
    boolean fired;

    /** Runtimes keep timers of their own, and the kind helps to tell the program's from those. */
    public enum Kind {
        /** A call that only sleeps. No runtime does its housekeeping so. */
        SLEEP,
        /** A wait with a time-out. */
        WAIT,
        /** The bare {@code nanosleep} with which Go's scheduler pauses. */
        PAUSE,
        SIGNAL,
        /** A signal that has come before. */
        REPEATED_SIGNAL
    }

    Timer(Task task, Kind kind, long deadline, long length, BooleanSupplier isLive, Runnable action) {
        this.task = task;
        this.kind = kind;
        this.deadline = deadline;
        this.length = length;
        this.isLive = isLive;
        this.action = action;
    }

    /** Whether it is known to be no runtime's, so that whatever it leads to comes after a sleep. */
    public boolean endsASleep() {
        return kind == Kind.SLEEP || kind == Kind.SIGNAL || (kind == Kind.WAIT && task.lineage.isResident);
    }

    public boolean isOfALibrary() {
        return task.tag.owner() == ThreadTag.Owner.LIBRARY;
    }

    public boolean sendsSignal() {
        return kind == Kind.SIGNAL || kind == Kind.REPEATED_SIGNAL;
    }
}
