package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Sensitivity;
import dev.lockstep.harness.internal.search.Causality;
import dev.lockstep.harness.internal.search.Reorderings;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the steps before which a stall matters, since trying one before every step in every order would cost too much.
 * It runs a schedule with one actor as late as it can be, and with a stall before each of its steps that can tell the
 * time. If anyone then behaves otherwise, it halves those steps until it has the ones that make the difference.
 */
final class StallProbes {
    private final Trials trials;

    /** Each two steps that an actor has taken in a row, with what they met. A schedule with no new pair is not probed. */
    private final Set<Long> pairsProbed = new HashSet<>();

    StallProbes(Trials trials) {
        this.trials = trials;
    }

    /** Returns the lens that a search needs, by what this schedule shows. */
    Lens probe(Attempt attempt) {
        Lens lens = attempt.lens();
        Attempt.End end = attempt.end();
        boolean hasStalled = attempt.events().stream()
                .anyMatch(event -> event.choice().move().equals(Move.STALL));
        if (end == null
                || hasStalled
                || lens.dialect().stall().isZero()
                || !attempt.pacing().modelled().contains(Modelled.STALLS)) {
            return lens;
        }
        for (String actor : attempt.trace().actors()) {
            Set<Long> pairs = pairsOf(attempt, actor);
            if (!pairsProbed.containsAll(pairs)) {
                lens = new Probe(attempt, end, actor, lens).run();
                pairsProbed.addAll(pairs);
            }
        }
        return lens;
    }

    private static Set<Long> pairsOf(Attempt attempt, String actor) {
        Set<Long> pairs = new HashSet<>();
        List<Event> own = attempt.events().stream()
                .filter(event -> event.step().actor().equals(actor))
                .toList();
        // With a clock, what a file holds may be a time to compare it with.
        boolean hasAClock = attempt.pacing().timelyStarters().contains(actor)
                || own.stream().anyMatch(event -> event.timing().timely());
        long previous = 0;
        for (Event event : own) {
            long step = Footprint.key(
                    Footprint.key(event.timing().subject(), hasAClock ? event.trait() : 0),
                    event.step().result());
            pairs.add(Footprint.key(previous, step));
            previous = step;
        }
        return pairs;
    }

    private final class Probe {
        private final Attempt attempt;
        private final List<Schedule.Turn> turns = new ArrayList<>();
        private final List<Integer> candidates = new ArrayList<>();
        private final Lens probing;
        private Lens needed;
        private @Nullable Long usual;

        Probe(Attempt attempt, Attempt.End end, String actor, Lens lens) {
            this.attempt = attempt;
            needed = lens;
            probing = attempt.lens().speaking(attempt.lens().dialect().with(Dialect.Option.LATE));
            List<Event> events = attempt.events();
            Set<Integer> stamps = end.seenByActors().stream().map(Mark::step).collect(Collectors.toSet());
            Set<String> started = new HashSet<>(
                    attempt.lens().equals(probing) ? attempt.trace().actors() : List.of());
            started.addAll(attempt.pacing().realTimers());
            List<Integer> ofOthers = IntStream.range(0, events.size())
                    .filter(index -> !events.get(index).step().actor().equals(actor))
                    .boxed()
                    .toList();
            for (int index : new Reorderings(Causality.of(events)).completing(ofOthers)) {
                Event event = events.get(index);
                String mover = event.step().actor();
                if (started.add(mover)) {
                    add(
                            new Schedule.Turn(mover, 1, Move.STEP),
                            mover.equals(actor)
                                    && attempt.pacing().timelyStarters().contains(actor));
                }
                boolean tellsTime = event.timing().timely() || (event.step().changedDisk() && stamps.contains(index));
                boolean isOpen = event.choice().move().equals(Move.STEP)
                        && !lens.watched().contains(event.timing().subject());
                add(
                        event.turn(),
                        mover.equals(actor)
                                && tellsTime
                                && isOpen
                                && !attempt.pacing().realTimers().contains(actor));
            }
        }

        private void add(Schedule.Turn turn, boolean isCandidate) {
            if (isCandidate) {
                candidates.add(turns.size());
            }
            turns.add(turn);
        }

        Lens run() {
            narrow(candidates);
            return needed;
        }

        private void narrow(List<Integer> places) {
            Attempt stalled = places.isEmpty() ? null : runWithStallsAt(places);
            if (stalled == null || !differs(stalled)) {
                return;
            }
            if (places.size() > 1) {
                narrow(places.subList(0, places.size() / 2));
                narrow(places.subList(places.size() / 2, places.size()));
                return;
            }
            for (Event event : stalled.events()) {
                if (event.choice().move().equals(Move.STALL)) {
                    needed = needed.watching(
                                    Set.of(Sensitivity.ANY, event.timing().subject()))
                            .granting(stalled.pacing().wishes());
                    boolean isStart =
                            event.step().op() == Op.PAUSE && event.step().path().equals(Operation.START);
                    needed = isStart ? needed.speaking(needed.dialect().with(Dialect.Option.LATE)) : needed;
                }
            }
        }

        /** The order alone may make a difference, which is for the spot checks to judge. */
        private boolean differs(Attempt stalled) {
            long behaviour = behaviourOf(stalled);
            if (usual == null && behaviour != behaviourOf(attempt)) {
                usual = behaviourOf(runWithStallsAt(List.of()));
            }
            return usual != null && behaviour != usual;
        }

        private Attempt runWithStallsAt(List<Integer> places) {
            List<Schedule.Turn> stalling = new ArrayList<>(turns);
            places.forEach(place ->
                    stalling.set(place, new Schedule.Turn(turns.get(place).task(), 1, Move.STALL)));
            return trials.probe(
                    WrittenOrder.asFarAsItFits(stalling, attempt.trace().actors()), probing);
        }
    }

    /** Leaves out what is written and printed, which may well hold the time. */
    private static long behaviourOf(Attempt attempt) {
        long steps = attempt.events().stream()
                .filter(event -> event.step().op() != Op.PAUSE)
                .mapToLong(event ->
                        Footprint.key(event.timing().subject(), event.step().result()))
                .sum();
        List<Object> endings = attempt.endings().stream()
                .<Object>map(ending -> ending.outcome() instanceof Outcome.Exited exited
                        ? exited.code()
                        : ending.outcome().getClass())
                .toList();
        return Footprint.key(Footprint.key(steps, endings.hashCode()), attempt.end() == null ? 0 : 1);
    }
}
