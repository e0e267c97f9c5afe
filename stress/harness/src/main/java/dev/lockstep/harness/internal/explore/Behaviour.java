package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Rereads;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the actors of a schedule did.
 *
 * @param hash covers their steps but for {@link Rereads}, their exit codes, and whether the check passed
 * @param end what they wrote and printed, if it did
 */
record Behaviour(List<Event> events, long hash, @Nullable Aspects end) {
    static Behaviour of(Attempt attempt) {
        long steps = counted(attempt.events())
                .mapToLong(index -> kindOf(attempt.events().get(index)))
                .sum();
        List<Object> endings = attempt.endings().stream()
                .<Object>map(ending -> ending.outcome() instanceof Outcome.Exited exited
                        ? exited.code()
                        : ending.outcome().getClass())
                .toList();
        return new Behaviour(
                attempt.events(),
                Footprint.key(Footprint.key(steps, endings.hashCode()), attempt.end() == null ? 0 : 1),
                attempt.end() == null ? null : attempt.end().aspects());
    }

    private static IntStream counted(List<Event> events) {
        BitSet rereads = Rereads.among(events);
        return IntStream.range(0, events.size())
                .filter(index -> !rereads.get(index) && events.get(index).step().op() != Op.PAUSE);
    }

    static long kindOf(Event event) {
        return Footprint.key(event.timing().subject(), event.step().result());
    }

    /** Leaves out the parts of the end that only hold a time, or differ by chance. */
    boolean isLike(Behaviour other, Set<Long> noisy) {
        return hash == other.hash && noisy.containsAll(differencesInTheEnd(other));
    }

    Set<Long> differencesInTheEnd(Behaviour other) {
        return end == null || other.end == null ? Set.of() : end.differencesInTheEnd(other.end);
    }

    /**
     * Where a run first departs from another.
     *
     * @param index that of the first event which differs, or the number of events
     * @param kind is the same for the same departure, whichever actor makes it
     */
    record Departure(int index, long kind) {}

    Departure from(Behaviour usual) {
        Iterator<Event> expected =
                counted(usual.events).mapToObj(usual.events::get).iterator();
        long before = 0;
        for (int index : counted(events).toArray()) {
            Event event = events.get(index);
            if (!expected.hasNext() || kindOf(expected.next()) != kindOf(event)) {
                return new Departure(index, Footprint.key(before, anyones(event)));
            }
            before = anyones(event);
        }
        return new Departure(events.size(), before);
    }

    private static long anyones(Event event) {
        return Footprint.key(
                Footprint.key(0, event.step().text().replaceAll("[0-9]+", "")),
                event.step().result());
    }
}
