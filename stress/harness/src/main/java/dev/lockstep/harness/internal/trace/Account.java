package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finding says around its trace.
 *
 * @param clash the two steps that raced, if they are known
 * @param endings a line on how each actor ended, with its last complaints below
 */
public record Account(@Nullable Clash clash, List<String> endings) {
    public static final Account NONE = new Account(null, List.of());

    boolean marks(Step step) {
        return clash != null
                && (clash.earlier().number() == step.number() || clash.later().number() == step.number());
    }
}
