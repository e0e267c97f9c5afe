package dev.lockstep.jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.lockstep.sessions.NewSession;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

@JCStressTest
@Description("Prune against a fork that then lets go: prune's report, the fork, the disk")
@Outcome(id = "left, forked, kid:3 old:2", expect = ACCEPTABLE, desc = "The fork was made, and its parent stayed.")
@Outcome(
        id = "removed, refused, empty",
        expect = ACCEPTABLE,
        desc = "Prune won; the fork was refused and left nothing.")
@Outcome(id = "removed, forked, .*", expect = FORBIDDEN, desc = "G3: a fork lost its parent.")
@Outcome(expect = FORBIDDEN, desc = "G4, G5 or G7: an error, a partial fork or a false report.")
@State
public class PruneAgainstFork {
    private final Arena arena = new Arena();

    @Actor
    public void prune(LLL_Result result) {
        result.r1 = arena.asFirst(Arena::prune);
    }

    @Actor
    public void fork(LLL_Result result) {
        result.r2 = arena.asSecond(store -> {
            store.fork("old", NewSession.untitled().withId("kid"));
            store.close();
            return "forked";
        });
    }

    @Arbiter
    public void disk(LLL_Result result) {
        result.r3 = arena.finish();
    }
}
