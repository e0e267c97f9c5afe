package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.trace.Caption;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Asks of a search that passes which of its guards it needs: it is made again without each. */
final class Weakening {
    private Weakening() {}

    static Summary search(Plan plan, Progress progress) {
        var seen = new SeenGuards(plan);
        Summary plain = Explorer.search(plan, progress, seen);
        if (!plain.exhausted()) {
            return plain;
        }
        Dialect dialect = seen.wereTraced()
                ? plan.search().dialect().with(Dialect.Option.TRACED)
                : plan.search().dialect();
        List<SeenGuards.Use> uses = seen.uses();
        List<Guarded> guards = new ArrayList<>();
        for (SeenGuards.Use use : uses) {
            progress.weakening(use.guard(), guards.size() + 1, uses.size());
            var met = new AtomicBoolean();
            Summary without = Explorer.search(
                    plan.weakenedTo(dialect.withOff(use.guard())),
                    progress,
                    trace -> met.compareAndSet(false, meets(trace, use.guard())));
            Finding finding = without.finding();
            guards.add(new Guarded(
                    use.guard(),
                    List.copyOf(use.actors()),
                    List.copyOf(use.programs()),
                    without,
                    finding == null ? met.get() : meets((RecordedTrace) finding.trace(), use.guard())));
        }
        return plain.with(guards);
    }

    private static boolean meets(RecordedTrace trace, Guard guard) {
        return trace.captions().stream().map(Caption::guard).anyMatch(met -> met != null && guard.covers(met));
    }
}
