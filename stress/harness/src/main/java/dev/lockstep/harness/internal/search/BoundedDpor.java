package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Covers every schedule within a preemption bound. Ordinary reduction is unsound here, because the one schedule that it
 * keeps of a class may need more preemptions than another (Coons, Musuvathi and McKinley, "Bounded Partial-Order
 * Reduction", OOPSLA 2013). So this leaves a schedule out only for an equivalent one that needs no more:
 *
 * <ul>
 *   <li>Where a switch is free, every task is tried.
 *   <li>A task is preempted only before a step that races. Any other step could be taken first at no cost.
 *   <li>A preempted task sleeps until its next step meets a conflict, for the same reason.
 *   <li>Any other choice sleeps on its whole turn, because moving only a part of a turn would add a preemption. Once
 *       woken, it runs at least as far as the conflict. A turn that a fault could change is not one turn but many, and
 *       never sleeps.
 * </ul>
 *
 * {@code docs/internals/search.md} has the argument.
 */
public final class BoundedDpor extends TreeSearch {
    private final int bound;

    public BoundedDpor(int bound) {
        this.bound = bound;
    }

    public int bound() {
        return bound;
    }

    @Override
    TreeSearch blank() {
        return new BoundedDpor(bound);
    }

    @Override
    boolean triesAll(Node node) {
        return !node.lastCanGoOn();
    }

    @Override
    boolean mayBranch(Node node) {
        return node.preemptions < bound;
    }

    @Override
    void race(int earlier, int later) {
        Node node = path.get(earlier);
        if (mayBranch(node) && node.owedSteps == 0) {
            node.wanted.or(node.offer.tasks());
        }
    }

    @Override
    List<Footprint> sleepsOn(int index) {
        int task = taken.task(index);
        int end = index + 1;
        while (task != path.get(index).last && end < path.size() && taken.task(end) == task) {
            if (!path.get(end).lastCanGoOn()) {
                break;
            }
            if (path.get(end).hasAlternatives(task) || path.get(end).marksTime) {
                return List.of();
            }
            end++;
        }
        return IntStream.range(index, end)
                .mapToObj(step -> taken.event(step).footprint())
                .toList();
    }
}
