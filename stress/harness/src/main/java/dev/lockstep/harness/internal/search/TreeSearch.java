package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Trouble;
import java.util.ArrayList;
import java.util.List;

/**
 * A depth-first search over schedules. Each schedule replays a prefix of the one before, checking that the actors do
 * the same again, takes another turn there, and then goes on without preempting.
 */
public abstract class TreeSearch implements Strategy {
    final List<Node> path = new ArrayList<>();
    private final int actors;
    private int depth;
    private int branch = -1;
    private int last = -1;
    private boolean redundant;

    TreeSearch(int actors) {
        this.actors = actors;
    }

    /** Returns the actors to try at a new node whatever follows. The one that carries on is always tried. */
    abstract int alwaysTried(Node node);

    /** Learns that two steps of different actors conflict, with nothing between them that orders them. */
    abstract void race(int earlier, int later);

    /** Returns the steps on which the choice at this index sleeps in its siblings' schedules, if it does. */
    abstract List<Footprint> sleepsOn(int index);

    @Override
    public final boolean nextSchedule() {
        if (branch < 0) {
            branch = 0;
            return true;
        }
        if (depth < path.size()) {
            // A step broke off, so the tree cannot be trusted. Only shrinking goes on after that.
            return false;
        }
        // Only a choice's first schedule shows its actor running on undisturbed.
        for (int index = branch; index < path.size(); index++) {
            path.get(index).sleepsOn = sleepsOn(index);
        }
        while (!path.isEmpty()) {
            Node node = path.get(path.size() - 1);
            int untried = node.wanted & ~node.tried & node.awake();
            if (untried != 0) {
                if (!node.sleepsOn.isEmpty()) {
                    node.explored.add(new Sleeper(node.chosen, node.sleepsOn));
                }
                node.choose(Integer.numberOfTrailingZeros(untried));
                branch = path.size() - 1;
                depth = 0;
                redundant = false;
                return true;
            }
            path.remove(path.size() - 1);
        }
        return false;
    }

    @Override
    public final int choose(int enabled) {
        if (!redundant && depth == path.size()) {
            Node node =
                    depth == 0 ? new Node(enabled, -1, 0) : path.get(depth - 1).next(enabled);
            // If all are asleep, whatever follows was covered before. The actors still have to finish.
            redundant = node.awake() == 0;
            if (!redundant) {
                node.wanted = alwaysTried(node);
                node.choose(Strategy.carryOn(node.last, node.awake()));
                path.add(node);
            }
        }
        if (!redundant && path.get(depth).enabled != enabled) {
            throw new Trouble(
                    Finding.Kind.NONDETERMINISM, "Nondeterministic: before step 1, an actor ended in one run only.");
        }
        last = redundant ? Strategy.carryOn(last, enabled) : path.get(depth).chosen;
        return last;
    }

    @Override
    public final void took(Event event) {
        if (redundant) {
            return;
        }
        if (depth < branch) {
            event.checkRepeats(path.get(depth).event());
        } else {
            path.get(depth).took(event);
            findRaces(depth);
        }
        depth++;
    }

    /** Returns whether the schedule just run turned out to be equivalent to an earlier one. */
    final boolean wasRedundant() {
        return redundant;
    }

    private void findRaces(int later) {
        Node node = path.get(later);
        int previous = later - 1;
        while (previous >= 0 && path.get(previous).chosen != node.chosen) {
            previous--;
        }
        int[] clock = previous < 0 ? new int[actors] : path.get(previous).clock.clone();
        clock[node.chosen] = later + 1;
        node.clock = clock;
        Footprint footprint = node.event().footprint();
        // Going backwards, a step that is ordered through a later one is in the clock by the time it is reached.
        for (int earlier = later - 1; earlier >= 0; earlier--) {
            Node other = path.get(earlier);
            if (clock[other.chosen] <= earlier && other.event().footprint().conflictsWith(footprint)) {
                race(earlier, later);
                for (int actor = 0; actor < actors; actor++) {
                    clock[actor] = Math.max(clock[actor], other.clock[actor]);
                }
            }
        }
    }
}
