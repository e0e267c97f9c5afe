package dev.lockstep.harness.internal.explore;

import dev.lockstep.internal.Shard;
import java.util.ArrayList;
import java.util.List;

/** The explorations that are left to other machines. Each belongs to one shard, by its name alone. */
public final class OtherShards {
    private static final ThreadLocal<List<String>> SKIPPED = ThreadLocal.withInitial(ArrayList::new);

    private OtherShards() {}

    /** Returns whether the exploration belongs to another shard, and if so remembers that for the running test. */
    public static boolean claim(String exploration) {
        boolean skips = !Shard.configured().owns(exploration);
        if (skips) {
            SKIPPED.get().add(exploration);
        }
        return skips;
    }

    /** Returns the explorations that this thread has skipped since the last call. */
    public static List<String> takeSkipped() {
        List<String> skipped = SKIPPED.get();
        SKIPPED.remove();
        return skipped;
    }
}
