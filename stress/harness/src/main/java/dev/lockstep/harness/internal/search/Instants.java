package dev.lockstep.harness.internal.search;

import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Said;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The moments that a schedule, or any that is equivalent to it, passes through, as far as a power cut can tell them
 * apart. Each is a set of deeds that holds all that its deeds need: a consistent cut (Chandy and Lamport, "Distributed
 * Snapshots", 1985). So the changes of two actors need not conflict for a cut to fall between any two of them.
 */
public final class Instants {
    private final Causality schedule;
    private final List<Deed> deeds = new ArrayList<>();
    private final List<BitSet> needs = new ArrayList<>();
    private final long[] pasts;

    /**
     * Something that a cut can come before or after: what a step did to the disk, or what its actor then said.
     *
     * @param blocks the first step that cannot happen without it, or -1
     */
    public record Deed(int event, boolean isSpeech, int blocks) {}

    /**
     * Takes a finished schedule.
     *
     * @param onDisk the events that changed or synced something
     * @param inThisOrder whether to take only the moments of this very schedule, as brute force does
     */
    public Instants(List<Event> events, BitSet onDisk, boolean inThisOrder) {
        schedule = Causality.of(events);
        pasts = new long[events.size()];
        for (int index = 0; index < events.size(); index++) {
            pasts[index] = hashPast(index);
            Said said = events.get(index).said();
            boolean acts = onDisk.get(index) || said.elsewhere();
            if (acts) {
                add(new Deed(index, false, index), inThisOrder);
            }
            if (said.words() != 0) {
                add(new Deed(index, true, acts && !said.ended() ? nextOfActor(index) : index), inThisOrder);
            }
        }
    }

    private long hashPast(int index) {
        Event event = schedule.event(index);
        long before = 0;
        for (int task = 0; task < schedule.tasks(); task++) {
            int last = task == event.task() ? previousOfTask(index) : schedule.needs(index, task) - 1;
            before += last < 0 ? 0 : pasts[last];
        }
        return Footprint.key(before + 1, event.turn().toString());
    }

    private int previousOfTask(int index) {
        int previous = index - 1;
        while (previous >= 0 && schedule.task(previous) != schedule.task(index)) {
            previous--;
        }
        return previous;
    }

    private int nextOfActor(int index) {
        int actor = schedule.event(index).timing().actor();
        return IntStream.range(index + 1, schedule.size())
                .filter(later -> schedule.event(later).timing().actor() == actor)
                .findFirst()
                .orElse(-1);
    }

    private void add(Deed deed, boolean inThisOrder) {
        BitSet needed = new BitSet();
        for (int earlier = 0; earlier < deeds.size(); earlier++) {
            Deed other = deeds.get(earlier);
            needed.set(
                    earlier,
                    (inThisOrder && other.blocks() >= 0 && other.blocks() <= deed.event())
                            || blocks(other, deed.event()));
        }
        deeds.add(deed);
        needs.add(needed);
    }

    private boolean blocks(Deed deed, int event) {
        return deed.blocks() >= 0 && deed.blocks() <= event && schedule.precedes(deed.blocks(), event);
    }

    /** Passes on each moment, as the indexes of its deeds. Earlier ones come first. */
    public void forEach(Consumer<BitSet> visitor) {
        Set<BitSet> level = Set.of(new BitSet());
        while (!level.isEmpty()) {
            Set<BitSet> next = new LinkedHashSet<>();
            for (BitSet done : level) {
                if (!splitsAnEnd(done)) {
                    visitor.accept(done);
                }
                for (int deed = done.nextClearBit(0); deed < deeds.size(); deed = done.nextClearBit(deed + 1)) {
                    BitSet missing = (BitSet) needs.get(deed).clone();
                    missing.andNot(done);
                    if (missing.isEmpty()) {
                        BitSet more = (BitSet) done.clone();
                        more.set(deed);
                        next.add(more);
                    }
                }
            }
            level = next;
        }
    }

    /** An actor that ended with its last change has said all by then. */
    private boolean splitsAnEnd(BitSet moment) {
        return moment.stream()
                .anyMatch(deed -> deed + 1 < deeds.size()
                        && !moment.get(deed + 1)
                        && deeds.get(deed + 1).blocks() == deeds.get(deed).event());
    }

    public Stream<Deed> deeds(BitSet moment, boolean done) {
        return IntStream.range(0, deeds.size())
                .filter(deed -> moment.get(deed) == done)
                .mapToObj(deeds::get);
    }

    /** Is the same in every schedule in which the same steps, with the same conflicts, have led to this one. */
    public long pastOf(int event) {
        return pasts[event];
    }

    /** The steps that lead to a moment. All that may come along do, since a sleeper may have to wait for them. */
    public List<Integer> orderFor(BitSet moment) {
        int end = deeds(moment, true).mapToInt(Deed::event).max().orElse(-1);
        List<Deed> left = deeds(moment, false).toList();
        return IntStream.rangeClosed(0, end)
                .filter(event -> left.stream().noneMatch(deed -> blocks(deed, event)))
                .boxed()
                .toList();
    }
}
