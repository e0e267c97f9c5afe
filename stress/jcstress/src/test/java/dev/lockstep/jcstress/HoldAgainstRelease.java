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
@Description("Hold against release in one store: the history, a prune afterwards, a prune after one more release")
@Outcome(
        id = "2 events, left, removed",
        expect = ACCEPTABLE,
        desc = "The hold came last, and lasted until the next release.")
@Outcome(id = "2 events, removed, left", expect = ACCEPTABLE, desc = "The release came last.")
@Outcome(id = ".*, left, left", expect = FORBIDDEN, desc = "A lease leaked: no release ends it.")
@Outcome(expect = FORBIDDEN, desc = "G4: an error or a partial history.")
@State
public class HoldAgainstRelease {
    private final Arena arena = new Arena();

    public HoldAgainstRelease() {
        arena.asFirst(store -> store.continueSession("old").session().id());
    }

    @Actor
    public void hold(LLL_Result result) {
        result.r1 =
                arena.asFirst(store -> store.continueSession("old").history().size() + " events");
    }

    @Actor
    public void release() {
        arena.asSecond(unused -> {
            arena.first.release("old");
            return "released";
        });
    }

    @Arbiter
    public void prunes(LLL_Result result) {
        result.r2 = arena.asSecond(Arena::prune);
        arena.first.release("old");
        result.r3 = arena.asSecond(Arena::prune);
        arena.finish();
    }
}
