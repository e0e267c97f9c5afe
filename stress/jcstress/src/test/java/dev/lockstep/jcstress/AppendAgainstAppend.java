package dev.lockstep.jcstress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.lockstep.sessions.SessionStore;
import java.io.IOException;
import java.util.Map;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

@JCStressTest
@Description("Two appends: each one's sequence, the disk")
@Outcome(
        id = {"3, 4, old:4", "4, 3, old:4"},
        expect = ACCEPTABLE,
        desc = "Both landed, one after the other.")
@Outcome(expect = FORBIDDEN, desc = "G2: an event was lost, numbered twice or not counted.")
@State
public class AppendAgainstAppend {
    private final Arena arena = new Arena();

    @Actor
    public void append(LLL_Result result) {
        result.r1 = arena.asFirst(AppendAgainstAppend::sequenceOfAppend);
    }

    @Actor
    public void secondAppend(LLL_Result result) {
        result.r2 = arena.asSecond(AppendAgainstAppend::sequenceOfAppend);
    }

    private static String sequenceOfAppend(SessionStore store) throws IOException {
        return String.valueOf(store.append("old", "message", Map.of()).sequence());
    }

    @Arbiter
    public void disk(LLL_Result result) {
        result.r3 = arena.finish();
    }
}
