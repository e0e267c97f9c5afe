package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Pacing;
import dev.lockstep.harness.internal.run.Rereads;
import dev.lockstep.harness.internal.run.Sensitivity;
import dev.lockstep.harness.internal.search.Causality;
import dev.lockstep.harness.internal.search.Reorderings;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one schedule with one actor as late as it can be, and with a stall before each of its steps that can tell the
 * time. If anyone then behaves otherwise, it halves those steps until it has the ones that make the difference, and
 * then halves the stall before each until it has the lengths that do.
 */
final class StallProbe {
    /** Lengths are told apart on a scale on which each is this much longer than the one below. */
    private static final double RATIO = 1.15;

    private static final int LEVELS = 64;
    /** About a quarter of the longest stall. */
    private static final int MIDDLE_LEVEL = LEVELS - 10;

    private static final int MOST_THRESHOLDS = 4;

    private final Trials trials;

    private final List<Schedule.Turn> turns = new ArrayList<>();
    private final List<Integer> candidates = new ArrayList<>();
    private final Set<Integer> clockReaders = new HashSet<>();
    private final Set<Integer> settled = new HashSet<>();
    private final Map<Integer, Long> rereads = new HashMap<>();
    private final Lessons lessons;
    private final Lens probing;
    private Attempt attempt;
    private Lens needed;
    private @Nullable Behaviour usual;
    private boolean placesHaveShifted;

    /**
     * What the probes of one search have learnt.
     *
     * @param measured the kinds of departure whose thresholds are known
     * @param noisy the parts of a schedule's end that hold a time
     */
    record Lessons(Set<Long> measured, Set<Long> noisy) {}

    StallProbe(Trials trials, Attempt attempt, Attempt.End end, String actor, Lens lens, Lessons lessons) {
        this.lessons = lessons;
        this.trials = trials;
        this.attempt = attempt;
        needed = lens;
        probing = attempt.lens().speaking(attempt.lens().dialect().with(Dialect.Option.LATE));
        List<Event> events = attempt.events();
        Pacing pacing = attempt.pacing();
        Set<Integer> stamps = end.seenByActors().stream().map(Mark::step).collect(Collectors.toSet());
        Set<String> started =
                new HashSet<>(attempt.lens().equals(probing) ? attempt.trace().actors() : pacing.realTimers());
        List<Integer> ofOthers = IntStream.range(0, events.size())
                .filter(index -> !events.get(index).step().actor().equals(actor))
                .boxed()
                .toList();
        BitSet again = Rereads.among(events);
        for (int index : new Reorderings(Causality.of(events)).completing(ofOthers)) {
            Event event = events.get(index);
            String mover = event.step().actor();
            boolean isProbed = mover.equals(actor) && !pacing.realTimers().contains(actor);
            if (started.add(mover)) {
                clockReaders.add(turns.size());
                add(
                        new Schedule.Turn(mover, 1, Move.STEP),
                        isProbed && pacing.timelyStarters().contains(actor));
            }
            if (event.timing().timely()) {
                clockReaders.add(turns.size());
            }
            if (again.get(index)) {
                rereads.put(turns.size(), event.timing().subject());
            }
            boolean tellsTime = event.timing().timely() || (event.step().changedDisk() && stamps.contains(index));
            boolean isOpen = event.choice().move().equals(Move.STEP)
                    && !lens.watched().contains(event.timing().subject());
            add(event.turn(), isProbed && tellsTime && isOpen);
        }
    }

    private void add(Schedule.Turn turn, boolean isCandidate) {
        if (isCandidate) {
            candidates.add(turns.size());
        }
        turns.add(turn);
    }

    /**
     * Returns the lens that offers the stalls which matter.
     *
     * @param thorough whether to try shorter stalls too, for a rule that holds only between two ages
     */
    Lens run(boolean thorough) {
        if (probing.dialect().stall().isZero()) {
            // Two readings of the clock give their order away, as two stamps do.
            if (candidates.stream().anyMatch(this::isClockReader)) {
                runWithoutStall();
            }
            return needed;
        }
        narrow(candidates, LEVELS);
        if (thorough && candidates.stream().anyMatch(this::isClockReader)) {
            narrow(candidates.stream().filter(this::isClockReader).toList(), MIDDLE_LEVEL);
        }
        return needed;
    }

    private boolean isClockReader(int place) {
        return clockReaders.contains(place) && !settled.contains(place);
    }

    private void narrow(List<Integer> places, int level) {
        Behaviour stalled = places.isEmpty() ? null : runWith(level, places);
        if (stalled != null && !stalled.isLike(Behaviour.of(attempt), lessons.noisy())) {
            attempt = trials.atHome(attempt);
        }
        Behaviour base = Behaviour.of(attempt);
        if (stalled != null && stalled.hash() == base.hash() && !stalled.isLike(base, lessons.noisy())) {
            // What differs again when the stall is a little shorter holds a time, and is no decision.
            lessons.noisy().addAll(stalled.differencesInTheEnd(runWith(level - 1, places)));
        }
        Behaviour unstalled = stalled == null ? null : usualIfUnlike(stalled);
        if (stalled == null || unstalled == null) {
            return;
        }
        Behaviour.Departure departure = stalled.from(unstalled);
        List<Integer> before =
                places.stream().filter(place -> place <= departure.index()).toList();
        List<Integer> after = places.subList(before.size(), places.size());
        int last = before.isEmpty() ? -1 : before.get(before.size() - 1);
        // A stall does the most just before the reading that decides, so one before a later step makes up for these.
        boolean isCovered = last >= 0
                && !placesHaveShifted
                && stalled.events().stream()
                        .limit(departure.index())
                        .skip(last + 1L)
                        .anyMatch(event -> event.timing().actor()
                                        == stalled.events().get(last).timing().actor()
                                && needed.watched().contains(event.timing().subject()));
        if (isCovered) {
            settled.addAll(before);
            narrow(after, level);
        } else if (places.size() > 1) {
            narrow(places.subList(places.size() / 2, places.size()), level);
            narrow(places.subList(0, places.size() / 2), level);
        } else {
            settled.addAll(places);
            stalled.events().stream()
                    .filter(event -> event.choice().move() instanceof Move.Stall)
                    .forEach(this::offerStallBefore);
            if (lessons.measured().add(departure.kind())) {
                findThresholds(places, 0, unstalled, level, stalled);
                findThresholds(places, level, stalled, LEVELS, level == LEVELS ? stalled : unstalled);
            }
        }
    }

    private void offerStallBefore(Event event) {
        needed = needed.watching(Set.of(Sensitivity.ANY, event.timing().subject()));
        if (event.step().op() == Op.PAUSE && event.step().path().equals(Operation.START)) {
            needed = needed.speaking(needed.dialect().with(Dialect.Option.LATE));
        }
    }

    /** Takes two levels of the scale, and how the actors behave at each. */
    private void findThresholds(List<Integer> place, int low, Behaviour below, int high, Behaviour above) {
        if (below.hash() == above.hash() || needed.thresholds().size() >= MOST_THRESHOLDS) {
            return;
        }
        if (high - low == 1) {
            needed = needed.withThreshold(millisAt(high));
            return;
        }
        // Most steps go by a time-out that is known already, and two runs confirm that.
        int middle = IntStream.range(low + 1, high)
                .filter(level -> needed.thresholds().contains(millisAt(level))
                        || needed.thresholds().contains(millisAt(level + 1)))
                .findFirst()
                .orElse((low + high) / 2);
        Behaviour between = runWith(middle, place);
        findThresholds(place, low, below, middle, between);
        findThresholds(place, middle, between, high, above);
    }

    private long millisAt(int level) {
        return (long) Math.ceil(probing.dialect().stall().toMillis() / Math.pow(RATIO, LEVELS - level));
    }

    /** Returns how the actors behave in this order with no stall, unless that is the same. */
    private @Nullable Behaviour usualIfUnlike(Behaviour stalled) {
        if (usual == null && !stalled.isLike(Behaviour.of(attempt), lessons.noisy())) {
            Attempt unstalled = runWithoutStall();
            usual = Behaviour.of(unstalled);
            if (usual.hash() != Behaviour.of(attempt).hash()) {
                // An actor that differs in every run would seem to go by the time at each step.
                trials.repeat(unstalled);
            }
        }
        return usual == null || usual.isLike(stalled, lessons.noisy()) ? null : usual;
    }

    /** What goes wrong in this run is a finding. */
    private Attempt runWithoutStall() {
        trials.checkTime();
        return trials.run(WrittenOrder.asFarAsItFits(turns, attempt.trace().actors()), probing);
    }

    private Behaviour runWith(int level, List<Integer> places) {
        Move stall = new Move.Stall(millisAt(level));
        List<Schedule.Turn> stalling = new ArrayList<>(turns);
        places.forEach(
                place -> stalling.set(place, new Schedule.Turn(turns.get(place).task(), 1, stall)));
        var order = new ProbeOrder(stalling, rereads, attempt.trace().actors());
        Attempt stalled = trials.probe(order, probing);
        placesHaveShifted |= order.leftSomeOut();
        // A thread that a timer has woken may well take the same steps as before, and in another order.
        needed = needed.speaking(needed.dialect().with(stalled.pacing().wishes().options()));
        return Behaviour.of(stalled);
    }
}
