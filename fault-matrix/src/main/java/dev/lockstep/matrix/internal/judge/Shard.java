package dev.lockstep.matrix.internal.judge;

import dev.lockstep.matrix.internal.project.BadInputException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Part {@code index} of {@code count}, counting from 1. */
public record Shard(int index, int count) {
    public static final Shard WHOLE = new Shard(1, 1);

    /** Reads K/N. The empty string, which is what an unset build property gives, is the whole. */
    public static Shard parse(String text) {
        if (text.isEmpty()) {
            return WHOLE;
        }
        Matcher parts = Pattern.compile("(\\d{1,4})/(\\d{1,4})").matcher(text.strip());
        if (parts.matches()) {
            var shard = new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
            if (shard.index >= 1 && shard.index <= shard.count) {
                return shard;
            }
        }
        throw new BadInputException("'" + text + "' is not a shard; write K/N with K from 1 to N, such as 2/4");
    }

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
