package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.List;

/**
 * Covers every schedule within a preemption bound. Ordinary reduction is unsound here, because the one schedule that it
 * keeps of a class may need more preemptions than another. So this leaves a schedule out only for an equivalent one
 * that needs no more:
 *
 * <ul>
 *   <li>Where a switch is free, every actor is tried.
 *   <li>An actor is preempted only before a step that races. Any other step could be taken first at no cost.
 *   <li>A preempted actor sleeps until its next step meets a conflict, for the same reason.
 *   <li>Any other choice sleeps on its whole turn, because moving only a part of a turn would add a preemption. Once
 *       woken, it runs at least as far as the conflict.
 * </ul>
 */
public final class BoundedDpor extends TreeSearch {
    private final int bound;

    public BoundedDpor(int actors, int bound) {
        super(actors);
        this.bound = bound;
    }

    @Override
    int alwaysTried(Node node) {
        return node.lastCanGoOn() ? 0 : node.enabled;
    }

    @Override
    void race(int earlier, int later) {
        Node node = path.get(earlier);
        if (node.preemptions < bound && node.owedSteps == 0) {
            node.wanted = node.enabled;
        }
    }

    @Override
    List<Footprint> sleepsOn(int index) {
        Node first = path.get(index);
        int end = index + 1;
        while (first.chosen != first.last && end < path.size() && path.get(end).chosen == first.chosen) {
            end++;
        }
        return path.subList(index, end).stream()
                .map(node -> node.event().footprint())
                .toList();
    }
}
