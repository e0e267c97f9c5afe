package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.trace.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

    private @Nullable Split split;

    /** The index of the first node that the current schedule adds. */
    private int firstNew;

    TreeSearch() {}

    /** Leaves the other shards' parts out. Call it before the first schedule. */
    public final void divide(Split among) {
        split = among;
    }

    public final Optional<Split> split() {
        return Optional.ofNullable(split);
    }

    /** Returns a search of the same kind that has not begun. */
    abstract TreeSearch blank();

    /** Returns whether to try every task at a new node, whatever follows. The one that carries on is always tried. */
    abstract boolean triesAll(Node node);

    /** Returns whether another task than the last may be chosen at a node. */
    abstract boolean mayBranch(Node node);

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
        if (split != null) {
            split.deal(this, firstNew);
        }
        return backtrack();
    }

    private boolean backtrack() {
        while (!path.isEmpty()) {
            branch = path.size() - 1;
            Node node = path.get(branch);
            Optional<Choice> untried = node.untried();
            if (untried.isPresent()) {
                if (!node.sleepsOn.isEmpty() && !node.marksTime) {
                    node.explored.add(new Sleeper(node.chosen(), branch, node.sleepsOn));
                }
                node.choose(untried.get());
                if (split != null) {
                    split.branchAt(branch, node);
                }
                firstNew = branch + 1;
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
            // A fault or a stall takes all the others of its kind away, and none is ever needed after it.
            if (depth > 0 && path.get(depth - 1).chosen().move().equals(Move.STEP)) {
                tryWhatIsCutOff(path.get(depth - 1), choice -> !offer.choices().contains(choice));
            }
            Node node = depth == 0
                    ? new Node(offer)
                    : path.get(depth - 1).next(taken.event(depth - 1).footprint(), offer);
            // If all are asleep, whatever follows was covered before. The actors still have to finish.
            boolean afterIdleSteps = depth > 0 && hasMarkedTime(depth - 1);
            redundant = afterIdleSteps ? !retry(node) : !node.begin();
            if (!redundant) {
                if (triesAll(node)) {
                    node.wanted.or(offer.tasks());
                }
                path.add(node);
            }
        }
        Choice choice = redundant ? offer.carryOn(last) : path.get(depth).chosen();
        if (!redundant && !Set.copyOf(path.get(depth).offer.choices()).equals(Set.copyOf(offer.choices()))) {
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
            tryWhatIsCutOff(path.get(depth), choice -> !event.enabledAfter().get(choice.task()));
            if (hasMarkedTime(depth)) {
                seal(event.timing().idleSince());
            }
        }
        depth++;
    }

    /**
     * A choice that is taken away meets no conflict later, so it is tried before the step that took it. If it is asleep
     * there, it is not known which other task would wake it.
     */
    private void tryWhatIsCutOff(Node node, Predicate<Choice> isGone) {
        for (Choice choice : node.offer.choices()) {
            if (choice.task() != node.chosen().task() && isGone.test(choice) && mayBranch(node)) {
                node.wanted.set(choice.task());
                if (!node.isAwake(choice)) {
                    node.wanted.or(node.offer.tasks());
                }
            }
        }
    }

    private boolean hasMarkedTime(int index) {
        return taken.event(index).timing().idleSince() != Event.Timing.BUSY;
    }

    /**
     * The steps since that node have changed nothing, so whatever could follow them can also follow the node itself.
     * Every task is tried there, and no other choice among the steps.
     */
    private void seal(int first) {
        Node node = path.get(first);
        node.wanted.or(node.offer.tasks());
        if (split != null) {
            split.marksTime(first, node);
        }
        node.marksTime = true;
        path.subList(first + 1, path.size()).forEach(within -> within.sealed = true);
    }

    /** All that is new after such steps is that the loop may give up. Returns false if that is known not to happen. */
    private static boolean retry(Node node) {
        node.sealed = true;
        Optional<Choice> retry = node.offer.choices().stream()
                .filter(choice -> choice.move().equals(Move.RETRY))
                .findFirst();
        retry.ifPresent(node::choose);
        return retry.isPresent();
    }

    /** Returns a copy that goes its own way. */
    final TreeSearch fork() {
        TreeSearch copy = blank();
        copy.becomeLike(this);
        return copy;
    }

    final void becomeLike(TreeSearch other) {
        path.clear();
        other.path.forEach(node -> path.add(node.copy()));
        taken.becomeLike(other.taken);
        depth = other.depth;
        branch = other.branch;
        last = other.last;
        redundant = other.redundant;
        firstNew = other.firstNew;
        split = other.split == null ? null : other.split.copy();
    }

    /** The index of the node at which the prepared schedule leaves the one before. */
    final int branch() {
        return branch;
    }

    /** Names the prepared schedule by the choices that are fixed in it. */
    public final long place() {
        return path.isEmpty() ? 0 : path.get(branch).place();
    }

    /** Gives the prepared schedule up, with all that is left at its node, and prepares one that branches earlier. */
    final boolean skip() {
        path.subList(branch, path.size()).clear();
        return backtrack();
    }

    /** Returns whether the schedule just run turned out to be equivalent to an earlier one. */
    public final boolean wasRedundant() {
        return redundant;
    }
}
