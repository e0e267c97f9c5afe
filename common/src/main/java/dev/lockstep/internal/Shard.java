package dev.lockstep.internal;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Part {@code index} of {@code count}, counting from 1. */
public record Shard(int index, int count) {
    public static final Shard WHOLE = new Shard(1, 1);

    /** The shard that the system property {@code lockstep.shard} names. */
    public static Shard configured() {
        String text = System.getProperty("lockstep.shard", "");
        try {
            return parse(text);
        } catch (BadInputException e) {
            throw new IllegalArgumentException(
                    "lockstep.shard must be K/N with K from 1 to N, not \"" + text + "\"", e);
        }
    }

    /** Reads K/N. The empty string, which is what an unset build property gives, is the whole. */
    public static Shard parse(String text) {
        if (text.isBlank()) {
            return WHOLE;
        }
        Matcher parts = Pattern.compile("(\\d{1,6})/(\\d{1,6})").matcher(text.strip());
        if (parts.matches()) {
            var shard = new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
            if (shard.index >= 1 && shard.index <= shard.count) {
                return shard;
            }
        }
        throw new BadInputException("'" + text + "' is not a shard; write K/N with K from 1 to N, such as 2/4");
    }

    /** For work that no list holds: each name belongs to one shard. */
    public boolean owns(String name) {
        return Math.floorMod(name.hashCode(), count) == index - 1;
    }

    /** This shard's share of a list that every shard has. */
    public <T> List<T> of(List<T> all) {
        return IntStream.range(0, all.size())
                .filter(at -> at % count == index - 1)
                .mapToObj(all::get)
                .toList();
    }

    /** K/N, or empty for the whole. */
    public String label() {
        return count == 1 ? "" : index + "/" + count;
    }
}
