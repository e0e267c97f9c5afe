package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.run.KnownLoops;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.search.Prospect;
import dev.lockstep.harness.internal.search.Rehearsal;
import dev.lockstep.harness.internal.search.Strategy;
import org.jspecify.annotations.Nullable;

/** A schedule that is run before the search asks for it. Only {@link #run} is called without the lock of its board. */
final class Errand {
    final Strategy strategy;
    final Lens lens;
    final KnownLoops loops;

    /** Is null until it is done, and then if the run threw. The search then runs it again, and meets that itself. */
    @Nullable
    Attempt attempt;

    @Nullable
    Prospect further;

    boolean isDone;
    volatile boolean isCalledOff;

    Errand(Strategy strategy, Lens lens, KnownLoops loops) {
        this.strategy = strategy;
        this.lens = lens;
        this.loops = loops;
    }

    Attempt run(Runner runner, RunDirectories directories) {
        Attempt ran = runner.runAside(new Runner.Seat(directories, loops, () -> isCalledOff), strategy, lens);
        further = strategy instanceof Rehearsal rehearsal ? rehearsal.further() : null;
        attempt = ran;
        return ran;
    }
}
