package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A depth-first search of the one tree that holds every choice, faults included. Each schedule replays a prefix of the
 * one before, checking that the actors do the same again, makes another choice there, and then goes on without
 * preempting.
 */
public abstract class TreeSearch implements Strategy {
    final List<Node> path = new ArrayList<>();
    final Causality taken = new Causality();
    private int depth;
    private int branch = -1;
    private int last = -1;
    private boolean redundant;

    TreeSearch() {}

    /** Returns whether to try every task at a new node, whatever follows. The one that carries on is always tried. */
    abstract boolean triesAll(Node node);

    /** Learns that two steps of different tasks conflict, with nothing between them that orders them. */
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
        // Only a choice's first schedule shows its task running on undisturbed.
        for (int index = branch; index < path.size(); index++) {
            path.get(index).sleepsOn = sleepsOn(index);
        }
        while (!path.isEmpty()) {
            branch = path.size() - 1;
            Node node = path.get(branch);
            Optional<Choice> untried = node.untried();
            if (untried.isPresent()) {
                if (!node.sleepsOn.isEmpty()) {
                    node.explored.add(new Sleeper(node.chosen(), branch, node.sleepsOn));
                }
                node.choose(untried.get());
                taken.keepFirst(branch);
                depth = 0;
                redundant = false;
                return true;
            }
            path.remove(branch);
        }
        return false;
    }

    @Override
    public final Choice choose(Offer offer) {
        if (!redundant && depth == path.size()) {
            Node node = depth == 0
                    ? new Node(offer)
                    : path.get(depth - 1).next(taken.event(depth - 1).footprint(), offer);
            // If all are asleep, whatever follows was covered before. The actors still have to finish.
            redundant = !node.begin();
            if (!redundant) {
                if (triesAll(node)) {
                    node.wanted.or(offer.tasks());
                }
                path.add(node);
            }
        }
        Choice choice = redundant ? offer.carryOn(last) : path.get(depth).chosen();
        if (!redundant && !path.get(depth).offer.choices().equals(offer.choices())) {
            throw new Trouble(
                    Finding.Kind.NONDETERMINISM,
                    "Nondeterministic: before step " + (depth + 1)
                            + " of the same schedule, an actor had ended or was at another step in one run only.");
        }
        last = choice.task();
        return choice;
    }

    @Override
    public final void took(Event event) {
        if (redundant) {
            return;
        }
        if (depth < branch) {
            event.checkRepeats(taken.event(depth));
        } else {
            taken.append(event, earlier -> race(earlier, depth));
        }
        depth++;
    }

    /** Returns whether the schedule just run turned out to be equivalent to an earlier one. */
    public final boolean wasRedundant() {
        return redundant;
    }
}
