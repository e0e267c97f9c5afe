package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Clash;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the two steps that raced. Any two that conflict are suspects. One is to blame if the schedule passes when the
 * earlier step's task is held back until the later step is over.
 */
final class Blame {
    private static final int MOST_TRIES = 40;
    private static final int SPARE_STEPS = 300;
    private static final Duration AFTER_THE_BUDGET = Duration.ofSeconds(5);

    private Blame() {}

    private record Suspects(int earlier, int later) {}

    /** A cut has its own explanation. */
    static @Nullable Clash find(Runner runner, Attempt failed) {
        if (failed.trace().cut() != null || !Findings.isTheProgramsFault(failed)) {
            return null;
        }
        runner.allow(AFTER_THE_BUDGET);

        List<Event> events = failed.events();
        return suspectsIn(events).stream()
                .sorted(Comparator.comparingInt((Suspects pair) -> rank(
                                events.get(pair.earlier()).step(),
                                events.get(pair.later()).step()))
                        .thenComparingInt(pair -> -pair.earlier()))
                .limit(MOST_TRIES)
                .filter(pair -> !runner.isOutOfTime() && passesReversed(runner, failed, pair))
                .findFirst()
                .map(pair -> clash(
                        failed.trace(),
                        events.get(pair.earlier()).step(),
                        events.get(pair.later()).step()))
                .orElse(null);
    }

    private static Clash clash(RecordedTrace trace, Step earlier, Step later) {
        return new Clash(earlier, trace.captionOf(earlier), later, trace.captionOf(later));
    }

    /** Each step, with the first of every other task that conflicts with it. Taking a lock after its release is no race. */
    private static List<Suspects> suspectsIn(List<Event> events) {
        List<Suspects> suspects = new ArrayList<>();
        for (int earlier = 0; earlier < events.size(); earlier++) {
            Event event = events.get(earlier);
            BitSet met = new BitSet();
            met.set(event.task());
            boolean isSuspect = !EnumSet.of(Op.UNLOCK, Op.CLOSE, Op.EXIT, Op.KILL)
                    .contains(event.step().op());
            for (int later = earlier + 1; isSuspect && later < events.size(); later++) {
                if (!met.get(events.get(later).task())
                        && event.footprint().conflictsWith(events.get(later).footprint())) {
                    met.set(events.get(later).task());
                    suspects.add(new Suspects(earlier, later));
                }
            }
        }
        return suspects;
    }

    /** A look that a change then outdates explains the most, above all if both name the same file. */
    private static int rank(Step earlier, Step later) {
        boolean sameFile = earlier.path().equals(later.path()) || earlier.path().equals(later.target());
        return (sameFile ? 0 : 2) + (!earlier.changedDisk() && later.changedDisk() ? 0 : 1);
    }

    private static boolean passesReversed(Runner runner, Attempt failed, Suspects pair) {
        List<Event> events = failed.events();
        int held = events.get(pair.earlier()).task();
        WrittenOrder order = WrittenOrder.asFarAsItFits(
                IntStream.rangeClosed(0, pair.later())
                        .filter(index ->
                                index < pair.earlier() || events.get(index).task() != held)
                        .mapToObj(
                                index -> Faults.leftToTheMenu(events.get(index).turn()))
                        .toList(),
                failed.trace().actors());
        var brief = new Brief(order, 2 * events.size() + SPARE_STEPS);
        return runner.run(brief, failed.lens().offering(Faults.asIn(failed))).end() != null;
    }

    /** Gives up on a trial that runs on, as one does in which an actor polls for the one that is held back. */
    private record Brief(Strategy order, int mostSteps) implements Strategy {
        @Override
        public boolean nextSchedule() {
            return order.nextSchedule();
        }

        @Override
        public Choice choose(Offer offer) {
            return order.choose(offer);
        }

        @Override
        public void took(Event event) {
            order.took(event);
            if (event.step().number() > mostSteps) {
                throw new Trouble(Finding.Kind.ENDLESS, "", "The trial is too long to explain anything", null);
            }
        }
    }
}
