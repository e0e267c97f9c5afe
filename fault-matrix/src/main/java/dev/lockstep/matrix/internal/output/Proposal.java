package dev.lockstep.matrix.internal.output;

import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Proposes a Fails-with text: the assertion's own message, less what changes from run to run. */
public final class Proposal {
    private static final int LONGEST = 120;
    private static final int LOOKAHEAD = 2000;
    private static final Pattern UNSTABLE = Pattern.compile(
            "\\S*[/\\\\]\\S*|\\S*(\\d{4,}|\\d[.:]\\d|0x\\p{XDigit}+|@\\p{XDigit}{4,})\\S*|\\S+:\\d+:?|line \\d+|\\S*\\p{Cc}\\S*");
    /** Lines that a runner prints around any failure. */
    private static final Pattern FRAMING = Pattern.compile(
            "(Traceback|File \"|at |FAIL|ERROR: \\w+ \\(|--- FAIL|[=_-]{3}|Ran \\d|exit status|running |not ok|✖|ℹ|# |test .*FAILED|test result:"
                    + "|error: test failed|failures:|thread '|note: |stack backtrace|make.*: \\*\\*\\*).*|(E +)?\\w*(Error|Exception):?");

    /** Where each runner puts the message, which starts at the end of the match. */
    private static final List<Pattern> MESSAGE_STARTS = Stream.of(
                    // pytest
                    "^E +(?=[\\w.]*(Error|Exception|Failed): )",
                    "^E +(?=assert )",
                    // Node's TAP, and its default reporter
                    "^ +error: (\\|-\\R +|['\"`])",
                    "^ *AssertionError \\[ERR_ASSERTION]: ",
                    // cargo test
                    "^(test .* \\.{3} )?thread '.*panicked at (.*:\\d+:\\d+:\\R|')",
                    // go test, with testify and without
                    "^\\s+Messages: +\\t",
                    "^ +\\S+\\.go:\\d+: ",
                    // unittest, and exceptions in most languages
                    "^(?=[\\w.]*(Error|Exception): |panic: )")
            .map(start -> Pattern.compile(start, Pattern.MULTILINE))
            .toList();

    /** A first line that would fit any failure of its assertion. */
    private static final Pattern LEAD_IN = Pattern.compile(".*:|assertion `left .+ right` failed");

    private static final Pattern MESSAGE_END =
            Pattern.compile("\\R(\\s*\\R|\\s*(at |code: |note: |stack backtrace|\\x00))");

    private Proposal() {}

    /** Empty if the failing run printed nothing to go by. */
    public static String of(String failing, String passing) {
        // Of several messages, the earlier ones are logged on the way, or are the causes of the last.
        Stream<String> messages = MESSAGE_STARTS.stream()
                .flatMap(start -> start.matcher(failing)
                        .results()
                        .map(MatchResult::end)
                        .sorted(Comparator.reverseOrder())
                        .map(at -> message(failing, at)));
        Stream<String> otherLines = Pattern.compile("(?m)^[ \\t]*+(?=\\S)")
                .matcher(failing)
                .results()
                .map(start -> message(failing, start.end()))
                .filter(line -> !FRAMING.matcher(line).matches());
        String passed = passing.replaceAll("\\s+", " ");
        return Stream.concat(messages, otherLines)
                .map(Proposal::stablePart)
                .filter(text -> text.matches("(?s).*\\p{L}{2}.*")
                        && !FRAMING.matcher(text).matches()
                        && !passed.contains(text.replaceAll("\\s+", " ")))
                .findFirst()
                .orElse("");
    }

    private static String message(String output, int start) {
        String rest = output.substring(start, Math.min(output.length(), start + LOOKAHEAD));
        String line = rest.lines().findFirst().orElse("").strip();
        if (start > 0 && "'\"`".indexOf(output.charAt(start - 1)) >= 0) {
            return line.replaceFirst("['\"`](, \\S+)?$", "");
        }
        if (!LEAD_IN.matcher(line).matches()) {
            return line;
        }
        String details = MESSAGE_END
                .split(rest.substring(rest.indexOf(line) + line.length()).stripLeading(), 2)[0];
        return (line + " " + details).replaceAll("\\s+", " ");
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
