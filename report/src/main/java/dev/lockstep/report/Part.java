package dev.lockstep.report;

import dev.lockstep.internal.Terminal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One line of the verdict. It fails if it has problems; notes are what a reader should know even so. It is
 * {@code undecided} if it has findings and nothing says whether a test expected them.
 */
public record Part(String name, String summary, List<String> problems, List<String> notes, boolean undecided) {
    public Part(String name, String summary, List<String> problems, List<String> notes) {
        this(name, summary, problems, notes, false);
    }

    /** The same part, once the tests that made its findings are known to have passed. */
    public Part expected() {
        return new Part(name, summary, problems, notes);
    }

    public static Part didNotRun(String name, String evidence) {
        return new Part(name, "did not run", List.of(evidence), List.of());
    }

    public boolean passed() {
        return problems.isEmpty();
    }

    /** The parts as text for a terminal. */
    public static String describe(List<Part> parts) {
        var text = new StringBuilder();
        for (Part part : parts) {
            text.append(String.format(
                    "%-5s %-13s %s\n", !part.passed() ? "FAIL" : part.undecided ? "?" : "ok", part.name, part.summary));
            Stream.concat(part.problems.stream(), part.notes.stream())
                    .forEach(line ->
                            text.append(line.lines().findFirst().orElse("").indent(8)));
        }
        return Terminal.plain(text.toString());
    }

    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
