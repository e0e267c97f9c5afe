package dev.lockstep.matrix.internal.mutants;

import java.util.Comparator;
import java.util.List;

/** Puts {@code text} in the place of the characters from {@code start} up to {@code end}. */
record Splice(int start, int end, String text) {
    static Splice insert(int at, String text) {
        return new Splice(at, at, text);
    }

    /** Insertions at one place keep their order. */
    static String apply(String source, List<Splice> splices) {
        var result = new StringBuilder();
        int copied = 0;
        for (Splice splice :
                splices.stream().sorted(Comparator.comparingInt(Splice::start)).toList()) {
            result.append(source, copied, splice.start).append(splice.text);
            copied = splice.end;
        }
        return result.append(source, copied, source.length()).toString();
    }
}
