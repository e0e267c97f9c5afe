package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import java.nio.file.Path;
import java.util.Optional;

/** A run as an invariant sees it. */
record RunState(Run run, Path root, Path out) implements State {
    @Override
    public Trace trace() {
        return run.isOver ? new WatchedTrace(run, run.trace()) : run.trace();
    }

    @Override
    public Optional<Step> lastStep() {
        return run.journal.lastStep();
    }

    @Override
    public Outcome outcome(String actor) {
        Member member = named(actor);
        member.outcomeSeen |= member.hasEnded();
        return member.outcome;
    }

    @Override
    public <T> T result(String actor, Class<T> type) {
        if (outcome(actor) instanceof Outcome.Returned returned && type.isInstance(returned.value())) {
            return type.cast(returned.value());
        }
        throw new AssertionError(actor + " did not return a " + type.getSimpleName() + ": " + outcome(actor));
    }

    @Override
    public boolean faulted(String actor) {
        return named(actor).faulted;
    }

    @Override
    public boolean powerWasCut() {
        return run.journal.hasCut();
    }

    private Member named(String actor) {
        return run.members.stream()
                .filter(member -> member.name.equals(actor))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("No actor is named " + actor + ", only " + run.actors()));
    }
}
