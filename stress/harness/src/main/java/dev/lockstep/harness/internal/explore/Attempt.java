package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Event;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One schedule that has been run, and what went wrong in it if anything did. */
record Attempt(
        RecordedTrace trace,
        List<Event> events,
        @Nullable FaultSite site,
        @Nullable Trouble trouble) {
    int switches() {
        return (int) IntStream.range(1, events.size())
                .filter(index ->
                        events.get(index).actor() != events.get(index - 1).actor())
                .count();
    }

    int preemptions() {
        return (int) IntStream.range(1, events.size())
                .filter(index -> {
                    Event before = events.get(index - 1);
                    return events.get(index).actor() != before.actor()
                            && Strategy.contains(before.enabledAfter(), before.actor());
                })
                .count();
    }

    Schedule schedule() {
        return Schedule.joining(trace.moves());
    }

    @Nullable
    Finding finding() {
        return trouble == null ? null : trouble.with(trace);
    }
}
