package dev.lockstep.harness.internal.ptrace.process;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A process's place among those that an actor has started. Its threads share it. */
public final class Lineage {
    /** Is the same in each run, whichever thread of the parent has started it. */
    public final long key;

    /** The id of the process that started it, or 0. */
    public final int parent;

    /** Whether its program has ever started a thread. */
    public boolean hasThreads;

    /** Whether it lives from one schedule to the next. Its runtime's own threads are then known. */
    public boolean isResident;

    /** Is null if it has been hidden from the program. */
    public @Nullable Vdso vdso;

    private int children;

    private Lineage(long key, int parent) {
        this.key = key;
        this.parent = parent;
    }

    static Lineage first() {
        return new Lineage(0, 0);
    }

    Lineage child(int of) {
        var child = new Lineage(new SplittableRandom(key).nextLong() + children++, of);
        child.vdso = vdso == null ? null : vdso.inherited();
        return child;
    }

    /** Gives the children of a resident process the keys that they had in the schedule before. */
    public void forgetChildren() {
        children = 0;
    }

    /** The key for a program of this name, such as an actor. */
    public long keyIn(String program) {
        return new SplittableRandom(key).nextLong() + program.hashCode();
    }
}
