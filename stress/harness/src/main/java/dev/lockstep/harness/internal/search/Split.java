package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.internal.Shard;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a tree among shards that cannot talk to each other. All of them run the same few <em>common</em> schedules,
 * and deal out the choices that those leave to try. Whatever else a shard finds that it has to try, it tries itself,
 * so two may do the same work, and none relies on what another has found.
 */
public final class Split {
    private static final int COMMON_SCHEDULES_FOR_EACH = 8;
    private static final int NOWHERE = Integer.MAX_VALUE;

    private final int shards;
    private final int own;

    /** A guess at how much has been dealt to each. */
    private final long[] loads;

    private long digest;

    /** The index of the first choice on the path that not every shard makes. */
    private int partsAt = NOWHERE;

    private boolean isSpoilt;

    private Split(int shards, int own) {
        this.shards = shards;
        this.own = own;
        loads = new long[shards];
    }

    public static Split of(Shard shard) {
        return new Split(shard.count(), shard.index() - 1);
    }

    /** Takes nothing but the common schedules. */
    public static Split commonTo(int shards) {
        return new Split(shards, -1);
    }

    Split copy() {
        var copy = new Split(shards, own);
        System.arraycopy(loads, 0, copy.loads, 0, shards);
        copy.digest = digest;
        copy.partsAt = partsAt;
        copy.isSpoilt = isSpoilt;
        return copy;
    }

    /** Is the same for shards that have dealt the same choices in the same way. */
    public long digest() {
        return digest;
    }

    /** Whether this shard has learnt something of a common choice that the others rely on not being so. */
    public boolean isSpoilt() {
        return isSpoilt;
    }

    /** Learns of the choice at which the next schedule branches. */
    void branchAt(int index, Node node) {
        if (index <= partsAt) {
            partsAt = node.common.contains(node.chosen()) ? NOWHERE : index;
        }
    }

    /** Learns that the choice at this index only marks time, and so must not sleep. */
    void marksTime(int index, Node node) {
        isSpoilt |= index < partsAt && partsAt != NOWHERE && !node.marksTime;
    }

    /** Takes a schedule that has been run, and the index of the first node that it has added. */
    void deal(TreeSearch search, int first) {
        if (partsAt != NOWHERE) {
            return;
        }
        List<Node> path = search.path;
        int room = first == 0 ? COMMON_SCHEDULES_FOR_EACH * shards : path.get(first - 1).room;
        for (int index = first; index < path.size(); index++) {
            Node node = path.get(index);
            if (search.mayBranch(node)) {
                wantRivals(search.taken, index, node);
            }
            List<Choice> choices = node.left();
            if (!choices.isEmpty()) {
                digest = Footprint.key(
                        Footprint.key(digest, node.place()),
                        search.taken.event(index).signature());
                choices.forEach(choice -> digest = Footprint.key(digest, choice.task() + " " + choice.move()));
                if (room > choices.size()) {
                    room /= choices.size() + 1;
                    node.common.addAll(choices);
                } else if (ownerOf(path.size() - index) != own) {
                    node.leftToOthers.addAll(choices);
                }
            }
            node.room = room;
        }
    }

    /** The more steps follow a choice, the more schedules lie under it. */
    private int ownerOf(long stepsLeft) {
        int idlest = IntStream.range(0, shards)
                .boxed()
                .min(Comparator.comparingLong(shard -> loads[shard]))
                .orElseThrow();
        loads[idlest] += stepsLeft * stepsLeft * stepsLeft;
        return idlest;
    }

    /** Later schedules tend to ask for these tasks here, and each shard would then try them. */
    private static void wantRivals(Causality schedule, int index, Node node) {
        Footprint step = schedule.event(index).footprint();
        for (int later = index + 1; later < schedule.size(); later++) {
            int task = schedule.task(later);
            if (!node.wanted.get(task)
                    && node.offer.canMove(task)
                    && step.conflictsWith(schedule.event(later).footprint())) {
                node.wanted.set(task);
            }
        }
    }
}
