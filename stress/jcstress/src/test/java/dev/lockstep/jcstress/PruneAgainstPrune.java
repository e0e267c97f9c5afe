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
@Description("Two prunes: each one's report, the disk")
@Outcome(
        id = {"removed, left, empty", "left, removed, empty"},
        expect = ACCEPTABLE,
        desc = "One removed the session, and the other found nothing.")
@Outcome(expect = FORBIDDEN, desc = "G7: a failure, a leftover, or a removal claimed twice or not at all.")
@State
public class PruneAgainstPrune {
    private final Arena arena = new Arena();

    @Actor
    public void prune(LLL_Result result) {
        result.r1 = arena.asFirst(Arena::prune);
    }

    @Actor
    public void secondPrune(LLL_Result result) {
        result.r2 = arena.asSecond(Arena::prune);
    }

    @Arbiter
    public void disk(LLL_Result result) {
        result.r3 = arena.finish();
    }
}
