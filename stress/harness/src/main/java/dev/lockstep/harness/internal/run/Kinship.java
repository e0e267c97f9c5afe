package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.List;

/**
 * The conflicts between the strands of one actor, which share memory and pipes that no step shows. They count as
 * independent as long as each step just leads to its strand's next, and makes no contact that the driver can see.
 */
final class Kinship {
    private Kinship() {}

    /** Every step updates it. Once it is watched, every step reads it too, and no two of the actor commute. */
    static long memoryOf(int actor) {
        return Footprint.key(actor, "memory");
    }

    /**
     * Adds to the footprint of a step that has been taken.
     *
     * @param before the actor's strands that were at a step before it
     * @param shape hashes what the step was about to do
     */
    static void relate(
            Run run, Strand strand, List<Strand> before, long shape, Stretch stretch, Footprint.Builder footprint) {
        Member member = strand.member;
        long memory = memoryOf(member.index);
        footprint.update(memory);
        stretch.contacts().heard().forEach(way -> footprint.read(Footprint.key(memory, way)));
        stretch.contacts().told().forEach(way -> footprint.update(Footprint.key(memory, way)));
        List<Strand> born = member.live.stream()
                .filter(other -> !other.equals(strand) && (!before.contains(other) || other.next.isNew()))
                .toList();
        long birth = Footprint.key(strand.key(), strand.stepsTaken);
        born.forEach(other -> other.cause = birth);
        if (!born.isEmpty()) {
            // New strands are numbered as they come.
            footprint.update(birth).write(member.part("births"));
        }
        boolean ended = !member.live.contains(strand);
        if (ended) {
            footprint.update(member.part("ends"));
        } else if (stretch.threadEnded()) {
            // Whoever goes on has waited for the thread, and may have waited for others.
            footprint.read(member.part("ends"));
        }
        // The thread waits for something that a sibling may have taken after any of its steps, such as a mutex.
        long waits = Footprint.key(memory, shape);
        boolean stopped = ended && !stretch.threadEnded() && !strand.next.isTimer();
        if (stopped && before.stream().anyMatch(other -> !other.equals(strand) && !other.next.isTimer())) {
            run.wishes.subjects.add(waits);
        }
        boolean cutsOff = before.stream().anyMatch(other -> !other.equals(strand) && !member.live.contains(other));
        if (stopped || cutsOff || strand.next.isTimer() || run.watches(waits) || run.watches(memory)) {
            footprint.read(memory);
        }
    }
}
