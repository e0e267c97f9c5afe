package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.trace.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A point in the current schedule at which a choice was made. */
final class Node {
    final Offer offer;

    /** The task that moved before, or -1. */
    final int last;

    /** How many preemptions led here. */
    final int preemptions;

    /** Hashes the choices that led here. */
    final long trail;

    /** Choices that need not be made here, because an earlier schedule covers that. */
    private final List<Sleeper> sleepers;

    /** The choices whose schedules have all been run, which sleep in the later ones. */
    final List<Sleeper> explored = new ArrayList<>(0);

    /** The tasks to try here, each with all of its choices that are awake. */
    final BitSet wanted = new BitSet();

    private final List<Choice> tried = new ArrayList<>(1);

    /** How many more steps the last task must take before a switch gives anything new. */
    int owedSteps;

    /** Whether it lies within a round that only repeats one, where another choice would give nothing new. */
    boolean sealed;

    /** Whether the current choice only marks time. Its schedules are then cut short, so it must not sleep. */
    boolean marksTime;

    /** The steps on which the current choice will sleep. */
    List<Footprint> sleepsOn = List.of();

    /** The choices that every shard of a {@link Split} tries here, before any other. */
    final List<Choice> common = new ArrayList<>(0);

    final List<Choice> leftToOthers = new ArrayList<>(0);

    /** How many common schedules there may be under each choice. */
    int room;

    Node(Offer offer) {
        this(offer, -1, 0, 0, List.of());
    }

    private Node(Offer offer, int last, int preemptions, long trail, List<Sleeper> sleepers) {
        this.offer = offer.detached();
        this.trail = trail;
        this.last = last;
        this.preemptions = preemptions;

        this.sleepers = sleepers;
    }

    /** Returns whether choosing another task than the last is a preemption. */
    boolean lastCanGoOn() {
        return offer.canGoOn(last);
    }

    boolean isAwake(Choice choice) {
        return sleepers.stream()
                .noneMatch(sleeper -> sleeper.isAsleep() && sleeper.choice().equals(choice));
    }

    private Stream<Choice> choicesOf(int task) {
        return offer.choices().stream().filter(choice -> choice.task() == task);
    }

    boolean hasAlternatives(int task) {
        return choicesOf(task).count() > 1;
    }

    boolean isWhollyAsleep(int task) {
        return choicesOf(task).noneMatch(this::isAwake);
    }

    /**
     * Makes the first choice, or returns false if all are asleep. One task is enough to begin with only if it is wholly
     * awake: the schedules in which it suffers a fault that is asleep here must begin with another.
     */
    boolean begin() {
        List<Choice> awake = offer.choices().stream().filter(this::isAwake).toList();
        if (awake.isEmpty()) {
            return false;
        }
        Choice first = offer.only(awake).carryOn(last);
        if (!choicesOf(first.task()).allMatch(this::isAwake)) {
            wanted.or(offer.tasks());
        }
        choose(first);
        return true;
    }

    Optional<Choice> untried() {
        for (Choice choice : common) {
            if (!tried.contains(choice)) {
                return Optional.of(choice);
            }
        }
        return left().stream().findFirst();
    }

    List<Choice> left() {
        List<Choice> left = new ArrayList<>(0);
        for (Choice choice : sealed ? List.<Choice>of() : offer.choices()) {
            if (wanted.get(choice.task())
                    && !tried.contains(choice)
                    && !leftToOthers.contains(choice)
                    && isAwake(choice)) {
                left.add(choice);
            }
        }
        return left;
    }

    void choose(Choice choice) {
        wanted.set(choice.task());
        tried.add(choice);
        marksTime = false;
    }

    Choice chosen() {
        return tried.get(tried.size() - 1);
    }

    /** Hashes the choices up to this one. */
    long place() {
        Choice choice = chosen();
        return Footprint.key(
                Footprint.key(trail, choice.task() + 1),
                choice.move().equals(Move.STEP) ? "" : choice.move().toString());
    }

    Node copy() {
        var copy = new Node(offer, last, preemptions, trail, sleepers);
        copy.explored.addAll(explored);
        copy.wanted.or(wanted);
        copy.tried.addAll(tried);
        copy.common.addAll(common);
        copy.leftToOthers.addAll(leftToOthers);
        copy.room = room;
        copy.owedSteps = owedSteps;
        copy.sealed = sealed;
        copy.marksTime = marksTime;
        copy.sleepsOn = sleepsOn;
        return copy;
    }

    Node next(Footprint taken, Offer now) {
        Choice chosen = chosen();
        boolean switched = chosen.task() != last;
        Node next = new Node(
                now, chosen.task(), preemptions + (switched && lastCanGoOn() ? 1 : 0), place(), new ArrayList<>(0));

        next.owedSteps = switched ? 0 : Math.max(0, owedSteps - 1);
        for (Sleeper sleeper :
                Stream.concat(sleepers.stream(), explored.stream()).toList()) {
            if (sleeper.choice().equals(chosen)) {
                next.owedSteps = Math.max(next.owedSteps, sleeper.firstConflict());
            } else if (sleeper.choice().task() != chosen.task()) {
                next.sleepers.add(sleeper.after(taken));
            }
        }
        return next;
    }
}
