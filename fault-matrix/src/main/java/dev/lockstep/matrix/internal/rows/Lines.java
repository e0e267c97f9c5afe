package dev.lockstep.matrix.internal.rows;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Text as lines that keep their ends, so that a last line without one differs from a line with one. */
final class Lines {
    private Lines() {}

    static List<String> of(@Nullable String text) {
        return text == null || text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)"));
    }

    /** The lines as they are compared: CRLF counts as LF. */
    static List<String> comparable(@Nullable String text) {
        return of(text == null ? null : text.replace("\r\n", "\n"));
    }

    static List<Integer> places(List<String> lines, List<String> wanted) {
        return IntStream.rangeClosed(0, lines.size() - wanted.size())
                .filter(at -> holds(lines, at, wanted))
                .boxed()
                .toList();
    }

    static boolean holds(List<String> lines, int at, List<String> wanted) {
        return at >= 0
                && at + wanted.size() <= lines.size()
                && lines.subList(at, at + wanted.size()).equals(wanted);
    }
}
