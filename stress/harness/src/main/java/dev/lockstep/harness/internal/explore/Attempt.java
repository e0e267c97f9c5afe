package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.footprint.Aspects;
import dev.lockstep.harness.internal.footprint.Mark;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.run.Ending;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.run.Pacing;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Account;
import dev.lockstep.harness.internal.trace.Clash;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One schedule that has been run, and what went wrong in it if anything did.
 *
 * @param end is there if the schedule ran to its end and passed
 * @param site where it ran
 */
record Attempt(
        Lens lens,
        RecordedTrace trace,
        List<Event> events,
        List<Ending> endings,
        List<Gap> gaps,
        boolean killModelled,
        Pacing pacing,
        @Nullable Trouble trouble,
        @Nullable End end,
        Site site) {

    /**
     * @param isAside whether it had another root than the search's own, so that a file which holds the root's path differs
     * @param lasting something that it changed and that another schedule could meet
     */
    record Site(boolean isAside, Optional<String> lasting) {}

    /**
     * What a schedule has left.
     *
     * @param checkedEachStep whether an invariant looked after each step
     * @param ledger is there if the power can be cut in the schedule
     */
    record End(
            Aspects aspects,
            Set<Mark> seenByActors,
            Set<Mark> seenByChecks,
            boolean checkedEachStep,
            @Nullable Ledger ledger,
            @Nullable Observation observation) {}

    /** Whether any of its steps came after a sleep. */
    boolean takesTime() {
        return !trace.remarks().isEmpty();
    }

    int switches() {
        return (int) IntStream.range(1, events.size())
                .filter(index ->
                        events.get(index).task() != events.get(index - 1).task())
                .count();
    }

    int preemptions() {
        return (int) events.stream().filter(event -> event.timing().preempts()).count();
    }

    Strategy again() {
        return endingIn(trace.cut());
    }

    Strategy endingIn(@Nullable Cut cut) {
        return WrittenOrder.asFarAsItFits(trace.moves(), trace.actors()).endingIn(cut);
    }

    /** Takes the indexes of its steps. */
    WrittenOrder reordered(List<Integer> order) {
        return WrittenOrder.asFarAsItFits(
                order.stream().map(events::get).map(Event::turn).toList(), trace.actors());
    }

    Attempt givenUp(List<Gap> why) {
        return new Attempt(
                lens,
                trace,
                events,
                endings,
                Stream.concat(gaps.stream(), why.stream()).toList(),
                killModelled,
                pacing,
                null,
                null,
                site);
    }

    Attempt blaming(@Nullable Clash clash) {
        return new Attempt(
                lens,
                trace.with(new Account(clash, trace.account().endings())),
                events,
                endings,
                gaps,
                killModelled,
                pacing,
                trouble,
                end,
                site);
    }

    Attempt failingWith(Trouble found) {
        return new Attempt(lens, trace, events, endings, gaps, killModelled, pacing, found, null, site);
    }

    @Nullable
    Finding finding() {
        return trouble == null ? null : trouble.with(trace);
    }
}
