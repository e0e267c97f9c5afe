package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.List;

/** Runs every schedule within a preemption bound. The reductions are tested against it. */
public final class BruteForce extends TreeSearch {
    private final int bound;

    public BruteForce(int bound) {
        this.bound = bound;
    }

    @Override
    TreeSearch blank() {
        return new BruteForce(bound);
    }

    @Override
    boolean triesAll(Node node) {
        return mayBranch(node);
    }

    @Override
    boolean mayBranch(Node node) {
        return !node.lastCanGoOn() || node.preemptions < bound;
    }

    @Override
    void race(int earlier, int later) {}

    @Override
    List<Footprint> sleepsOn(int index) {
        return List.of();
    }
}
