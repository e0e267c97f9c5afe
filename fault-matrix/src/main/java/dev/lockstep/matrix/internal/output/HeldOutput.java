package dev.lockstep.matrix.internal.output;

import java.util.regex.Pattern;

/**
 * Runners hold back what a test prints, and show it only if the test fails. Any failure would then seem to bring that
 * text. So they are asked to show it for a passing test too, and what they still hold back does not count.
 */
public final class HeldOutput {
    private static final String ASK = "export RUST_TEST_NOCAPTURE=1 PYTEST_ADDOPTS=\"-rfEP $PYTEST_ADDOPTS\"; ";
    /** The variable hides the flags that Go has stored, so they are fetched. */
    private static final String ASK_GO = "export GOFLAGS=\"$(go env GOFLAGS 2>/dev/null) -test.v\"; ";

    private static final Pattern PYTEST_SHOWS_PASSES = Pattern.compile("(?m)^=+ PASSES =+$");
    private static final Pattern PYTEST_SECTION =
            Pattern.compile("(?ms)^-+ Captured [^\n]* -+$.*?(?=^_+ [^\n]* _+$|^=+ [^\n]* =+$|\\z)");
    private static final Pattern UNITTEST_SECTION = Pattern.compile("(?ms)^Std(out|err):$.*?(?=^[=-]{10,}$|\\z)");

    private HeldOutput() {}

    /** Shell commands to put before the test command. */
    public static String request(boolean usesGo) {
        return usesGo ? ASK + ASK_GO : ASK;
    }

    /** A failure without the sections that the passing run would not have shown. */
    public static String removeFrom(String failing, String passing) {
        String shown = PYTEST_SHOWS_PASSES.matcher(passing).find()
                ? failing
                : PYTEST_SECTION.matcher(failing).replaceAll(SourceQuotes.REMOVED + "\n");
        return isBufferedByUnittest(shown)
                ? UNITTEST_SECTION.matcher(shown).replaceAll(SourceQuotes.REMOVED + "\n")
                : shown;
    }

    /** With --buffer, unittest prints such a section before its report too, which an assertion's message cannot. */
    private static boolean isBufferedByUnittest(String failing) {
        int report = failing.indexOf("\n==========");
        return report >= 0
                && UNITTEST_SECTION.matcher(failing).region(0, report).find();
    }
}
