package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a search ended.
 *
 * @param gaps why it is not exhaustive, a finding aside
 */
public record Summary(
        long schedules,
        List<String> gaps,
        String bound,
        Duration elapsed,
        @Nullable Finding finding,
        @Nullable BigInteger orders) {}
