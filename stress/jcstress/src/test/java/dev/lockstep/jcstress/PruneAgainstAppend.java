package dev.lockstep.jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.Map;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

@JCStressTest
@Description("Prune against an append: prune's report, the append, the disk")
@Outcome(id = "left, landed, old:3", expect = ACCEPTABLE, desc = "The append landed, and the session stayed.")
@Outcome(id = "removed, refused, empty", expect = ACCEPTABLE, desc = "Prune won; the append failed and left nothing.")
@Outcome(id = "removed, landed, .*", expect = FORBIDDEN, desc = "G2: an acknowledged append was removed.")
@Outcome(expect = FORBIDDEN, desc = "G2, G5 or G7: an error, debris or a false report.")
@State
public class PruneAgainstAppend {
    private final Arena arena = new Arena();

    @Actor
    public void prune(LLL_Result result) {
        result.r1 = arena.asFirst(Arena::prune);
    }

    @Actor
    public void append(LLL_Result result) {
        result.r2 = arena.asSecond(store -> {
            store.append("old", "message", Map.of());
            return "landed";
        });
    }

    @Arbiter
    public void disk(LLL_Result result) {
        result.r3 = arena.finish();
    }
}
