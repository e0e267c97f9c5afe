package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dynamic partial-order reduction with source sets and sleep sets (Abdulla, Aronis, Jonsson and Sagonas, "Optimal
 * Dynamic Partial Order Reduction", POPL 2014). It completes one schedule of each class of equivalent ones, so it meets
 * every end state, but not every state on the way.
 */
public final class Dpor extends TreeSearch {
    @Override
    TreeSearch blank() {
        return new Dpor();
    }

    @Override
    boolean triesAll(Node node) {
        return false;
    }

    @Override
    boolean mayBranch(Node node) {
        return true;
    }

    /** Makes sure that some task is tried before the earlier step that can begin a schedule with the later one first. */
    @Override
    void race(int earlier, int later) {
        Node node = path.get(earlier);
        BitSet seen = new BitSet();
        seen.set(taken.task(earlier));
        BitSet openers = new BitSet();
        for (int step = earlier + 1; step <= later; step++) {
            int task = taken.task(step);
            // A waiter cannot come before the release that woke it.
            if (!seen.get(task) && node.offer.canMove(task) && followsNothingSince(earlier, step)) {
                openers.set(task);
            }
            seen.set(task);
        }
        if (!openers.isEmpty()
                && openers.stream().noneMatch(task -> node.wanted.get(task) || node.isWhollyAsleep(task))) {
            node.wanted.set(openers.get(taken.task(later)) ? taken.task(later) : openers.nextSetBit(0));
        }
    }

    /** The later step of a race passes, because the race itself is not in its clock yet. */
    private boolean followsNothingSince(int index, int step) {
        return IntStream.range(0, taken.tasks())
                .noneMatch(task -> task != taken.task(step) && taken.needs(step, task) > index);
    }

    @Override
    List<Footprint> sleepsOn(int index) {
        return List.of(taken.event(index).footprint());
    }

    /** Returns how many brute-force schedules the one just run stands for, which no other stands for too. */
    public BigInteger ordersCovered() {
        return wasRedundant() ? BigInteger.ZERO : Orders.count(taken);
    }
}
