package dev.lockstep.jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

@JCStressTest
@Description("Prune against a continuation: prune's report, the history, the disk")
@Outcome(id = "left, 2 events, old:2", expect = ACCEPTABLE, desc = "The session was continued whole, and stayed.")
@Outcome(id = "removed, refused, empty", expect = ACCEPTABLE, desc = "Prune won; the continuation was refused.")
@Outcome(id = "removed, 2 events, .*", expect = FORBIDDEN, desc = "G1: an open session was removed.")
@Outcome(expect = FORBIDDEN, desc = "G4, G5 or G7: a partial history, debris or a false report.")
@State
public class PruneAgainstResume {
    private final Arena arena = new Arena();

    @Actor
    public void prune(LLL_Result result) {
        result.r1 = arena.asFirst(Arena::prune);
    }

    @Actor
    public void resume(LLL_Result result) {
        result.r2 =
                arena.asSecond(store -> store.continueSession("old").history().size() + " events");
    }

    @Arbiter
    public void disk(LLL_Result result) {
        result.r3 = arena.finish();
    }
}
