package dev.lockstep.harness.internal.explore;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** This machine's share of the explorations. Each belongs to one shard, by its name alone. */
public record Shard(int number, int count) {
    private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,5})/([1-9][0-9]{0,5})");
    private static final ThreadLocal<List<String>> SKIPPED = ThreadLocal.withInitial(ArrayList::new);

    public static Shard configured() {
        String text = System.getProperty("lockstep.shard", "").strip();
        if (text.isEmpty()) {
            return new Shard(1, 1);
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
            throw new IllegalArgumentException("lockstep.shard must be K/N with K from 1 to N, not \"" + text + "\"");
        }
        return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Returns whether the exploration belongs to another shard, and if so remembers that for the running test. */
    public boolean skips(String exploration) {
        boolean skips = Math.floorMod(exploration.hashCode(), count) != number - 1;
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
