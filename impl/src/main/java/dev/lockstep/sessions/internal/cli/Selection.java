package dev.lockstep.sessions.internal.cli;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A choice from a numbered list, such as {@code 1,3-5}. */
final class Selection {
    private static final Pattern FIELD = Pattern.compile("(\\d+)(?:\\s*-\\s*(\\d+))?");

    private Selection() {}

    /** Returns the chosen items, each once and in the list's order. */
    static <T> List<T> of(String answer, List<T> items) {
        String text = answer.strip().toLowerCase(Locale.ROOT);
        return switch (text) {
            case "all", "a" -> items;
            case "none", "n", "" -> List.of();
            default -> indexes(text, items.size()).stream().mapToObj(items::get).toList();
        };
    }

    private static BitSet indexes(String text, int count) {
        BitSet chosen = new BitSet();
        for (String field : text.split(",", -1)) {
            Matcher range = FIELD.matcher(field.strip());
            if (!range.matches()) {
                throw invalid(field.isBlank() ? "an empty field" : "\"" + field.strip() + "\" is no number or range");
            }
            int first = number(range.group(1), count);
            int last = range.group(2) == null ? first : number(range.group(2), count);
            if (last < first) {
                throw invalid("the range " + range.group() + " is reversed");
            }
            chosen.set(first - 1, last);
        }
        return chosen;
    }

    private static int number(String digits, int count) {
        BigInteger number = new BigInteger(digits);
        if (number.signum() == 0 || number.compareTo(BigInteger.valueOf(count)) > 0) {
            throw invalid(digits + " is not between 1 and " + count);
        }
        return number.intValue();
    }

    private static IllegalArgumentException invalid(String cause) {
        return new IllegalArgumentException("invalid selection: " + cause + "; nothing was deleted");
    }
}
