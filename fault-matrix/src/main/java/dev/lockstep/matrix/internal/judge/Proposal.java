package dev.lockstep.matrix.internal.judge;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Proposes a Fails-with text: a line that only the failing run printed, less what changes from run to run. */
public final class Proposal {
    private static final int LONGEST = 120;
    private static final Pattern UNSTABLE = Pattern.compile(
            "\\S*[/\\\\]\\S*|\\S*(\\d{4,}|\\d[.:]\\d|0x\\p{XDigit}+|@\\p{XDigit}{4,})\\S*|\\S+:\\d+:?|line \\d+|\\S*\\p{Cc}\\S*");
    private static final Pattern FRAMING = Pattern.compile(
            "(Traceback|File \"|at |FAIL|ERROR: \\w+ \\(|--- FAIL|=== |Ran \\d|exit status|running ).*");

    private Proposal() {}

    /** Empty if the failing run printed nothing to go by. */
    public static String of(String failing, String passing) {
        List<String> lines = failing.lines()
                .map(String::strip)
                .filter(line -> !FRAMING.matcher(line).matches())
                .toList();
        // A source line in a traceback would match whatever went wrong on it, so the raised error goes first.
        Stream<String> raised = failing.lines()
                .filter(line -> line.matches("(E +)?[\\w.]*(Error|Exception): .*"))
                .map(String::strip);
        return Stream.concat(raised, lines.stream())
                .map(Proposal::stablePart)
                .filter(text -> text.matches("(?s).*\\p{L}{2}.*") && !passing.contains(text))
                .findFirst()
                .map(first -> completed(first, failing))
                .orElse("");
    }

    /** A line such as "Expecting actual:" fits any failure, so it takes what follows along. */
    private static String completed(String line, String failing) {
        if (!line.endsWith(":")) {
            return line;
        }
        String rest = failing.substring(failing.indexOf(line)).split("\\R\\s*\\R", 2)[0];
        return stablePart(rest.replaceAll("\\s+", " "));
    }

    private static String stablePart(String line) {
        String longest = UNSTABLE.splitAsStream(line)
                .map(String::strip)
                .max(Comparator.comparingInt(String::length))
                .orElse("");
        return longest.codePointCount(0, longest.length()) <= LONGEST
                ? longest
                : longest.substring(0, longest.offsetByCodePoints(0, LONGEST)).strip();
    }
}
