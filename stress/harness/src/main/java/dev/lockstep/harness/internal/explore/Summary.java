package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a search ended.
 *
 * @param gaps why it is not exhaustive, a finding aside
 * @param repeats false if the finding's schedule did not fail in the same way again
 * @param reachedAnEnd false if a replay was given up before its checks
 * @param endings for each actor, how often it ended in each way
 * @param replayed the trace of a replay
 * @param further the findings after the first, of a search that kept going
 * @param finishedPreemptions the largest bound that was covered before the time ran out, or -1
 * @param guards what became of each, if they were turned off
 */
public record Summary(
        Plan plan,
        long schedules,
        List<Gap> gaps,
        List<Bound> bounds,
        Duration elapsed,
        @Nullable Finding finding,
        boolean repeats,
        boolean reachedAnEnd,
        Map<String, Map<String, Long>> endings,
        @Nullable BigInteger orders,
        @Nullable RecordedTrace replayed,
        List<Finding> further,
        int finishedPreemptions,
        List<Guarded> guards) {
    /** A pass that needs none of its guards is in doubt. */
    Summary with(List<Guarded> tried) {
        boolean isInDoubt = !tried.isEmpty() && tried.stream().noneMatch(Guarded::isCaught);
        return new Summary(
                plan,
                schedules,
                isInDoubt ? List.of(Gap.of(Gap.Kind.NO_GUARD_CAUGHT)) : gaps,
                bounds,
                elapsed,
                finding,
                repeats,
                reachedAnEnd,
                endings,
                orders,
                replayed,
                further,
                finishedPreemptions,
                tried);
    }

    public boolean exhausted() {
        return finding == null && gaps.isEmpty();
    }
}
