package dev.lockstep.matrix.internal.output;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises a test command that failed because it could not compile or parse the code, before any assertion. */
public final class BuildErrors {
    private static final Pattern BUILD_FAILED = Pattern.compile("(?m)^(error: could not compile "
            + "|FAIL\\s.* \\[(build|setup) failed]$"
            + "|\\[ERROR] COMPILATION ERROR"
            + "|Execution failed for task '[^']*:compile\\w*')");
    /** Then the build that failed was the test's own business. */
    private static final Pattern TEST_FAILED =
            Pattern.compile("(?m)^(test result: FAILED|--- FAIL|\\[ERROR] Tests run|FAILED[ (]|not ok )");

    /** How Python, Node and the shells say that they cannot parse the file %1$s. */
    private static final String SYNTAX_ERROR =
            "(?m)[/\"]%1$s\", line \\d+\\R(.*\\R){0,2}\\W*(E +)?(Syntax|Indentation|Tab)Error"
                    + "|/%1$s:\\d+\\R(?!.*SyntaxError).*\\R[#\\s^]*SyntaxError"
                    + "|(^|[/ ])%1$s: (line )?(\\d+: )?[Ss]yntax error";

    /** Inside a test, Node does not say which file it could not parse. Its loader is the first frame. */
    private static final Pattern NODE_CANNOT_LOAD = Pattern.compile(
            "SyntaxError.*\\R(.*stack: \\|-\\R)?[#\\s]*(at )?(wrapSafe|\\S*[cC]ompile\\w*|\\S*moduleStrategy) \\(node:");

    private BuildErrors() {}

    /** A syntax error counts only in a patched file, since a test may well fail over one in its data. */
    public static boolean areIn(String output, List<Path> patched) {
        return (BUILD_FAILED.matcher(output).find()
                        && !TEST_FAILED.matcher(output).find())
                || patched.stream().anyMatch(file -> cannotBeParsed(String.valueOf(file.getFileName()), output));
    }

    private static boolean cannotBeParsed(String name, String output) {
        return Pattern.compile(SYNTAX_ERROR.formatted(Pattern.quote(name)))
                        .matcher(output)
                        .find()
                || (name.matches(".*\\.[cm]?js")
                        && NODE_CANNOT_LOAD.matcher(output).find());
    }
}
