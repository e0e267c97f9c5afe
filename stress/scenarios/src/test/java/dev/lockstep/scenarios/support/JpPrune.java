package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Program;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.fixtures.JpFiles;
import java.io.IOException;

/** An actor that prunes the jp workspace which {@link JpFiles} made in the stage's root. */
public record JpPrune() implements Program<Prune.Report> {
    @Override
    public Prune.Report run(Context context) throws IOException {
        return Prune.summary(new JpFiles(context.root()).prune(new SteppedLocks(context), PruneMode.REMOVE));
    }
}
