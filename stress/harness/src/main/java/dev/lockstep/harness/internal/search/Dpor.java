package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.math.BigInteger;
import java.util.List;

/**
 * Dynamic partial-order reduction with source sets and sleep sets. It completes one schedule of each class of
 * equivalent ones, so it meets every end state, but not every state on the way.
 */
public final class Dpor extends TreeSearch {
    private final int actors;

    public Dpor(int actors) {
        super(actors);
        this.actors = actors;
    }

    @Override
    int alwaysTried(Node node) {
        return 0;
    }

    /** Makes sure that some actor is tried before the earlier step that can begin a schedule with the later one first. */
    @Override
    void race(int earlier, int later) {
        Node node = path.get(earlier);
        int seen = 1 << node.chosen;
        int openers = 0;
        for (int index = earlier + 1; index <= later; index++) {
            Node step = path.get(index);
            if (!Strategy.contains(seen, step.chosen) && followsNothingSince(earlier, step)) {
                openers |= 1 << step.chosen;
            }
            seen |= 1 << step.chosen;
        }
        // A waiter cannot come before the release that woke it.
        openers &= node.enabled;
        if (openers != 0 && (openers & (node.wanted | ~node.awake())) == 0) {
            node.wanted |= 1 << Strategy.carryOn(path.get(later).chosen, openers);
        }
    }

    /** The later step of a race passes, because the race itself is not in its clock yet. */
    private boolean followsNothingSince(int index, Node step) {
        for (int actor = 0; actor < actors; actor++) {
            if (actor != step.chosen && step.clock[actor] > index) {
                return false;
            }
        }
        return true;
    }

    @Override
    List<Footprint> sleepsOn(int index) {
        return List.of(path.get(index).event().footprint());
    }

    /** Returns how many brute-force schedules the one just run stands for, which no other stands for too. */
    public BigInteger ordersCovered() {
        return wasRedundant() ? BigInteger.ZERO : Orders.count(path, actors);
    }
}
