package dev.lockstep.matrix.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.matrix.internal.project.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Takes quoted source out of a failure. A traceback that quotes an assertion shows its message, whatever went wrong on
 * that line, and pytest, Jest and compilers quote the lines around it too.
 */
public final class SourceQuotes {
    /** Stands for a quote, so that no text is found across one. */
    static final String REMOVED = "\0";

    private static final long LARGEST_SOURCE = 4 << 20;
    /** A file with a line number, as in {@code a.go:3}, {@code "a.py", line 3}, {@code a.sh: line 3} or {@code a.ts(3}. */
    private static final Pattern PLACE = Pattern.compile(
            "File \"([^\"\n]{1,4096})\", line \\d|(?<![^\\s\"'(\\[:])([^\\s\"'():\\[]{1,4096}+)(?::|: line |\\()\\d");

    private static final Pattern PYTHON_FRAME = Pattern.compile("File \\\\?\"[^\"]{1,4096}\", line \\d");
    /** A line end in a string that is shown as a literal, such as the output of a child process. */
    private static final Pattern ESCAPED_LINE_END = Pattern.compile("(?<!\\\\)\\\\n");
    /** Between this and a rule, unittest quotes the test's docstring. */
    private static final Pattern UNITTEST_FAILURE = Pattern.compile("(FAIL|ERROR): \\w+ \\(.*");

    private static final Pattern POINTER = Pattern.compile("[E\\s|_-]*+~*+\\^[\\^~]*+(\\s.*)?");
    private static final Pattern GUTTER = Pattern.compile("^[\\s>#❯→]*+(\\d++\\s*+[|:│]?)?[\\s|/]*+");
    /** A compiler numbers what it quotes, and the changes that it suggests, beside a rule. */
    private static final Pattern RULE = Pattern.compile("(?m)^ +\\|( +[~^].*)?$");

    private static final Pattern NUMBERED = Pattern.compile(" *\\d+ [|+~-] .*");
    private static final Pattern SHELL_QUOTE = Pattern.compile(".*: line \\d+: `.*'");
    /** No source, but it heads any failure just as well. */
    private static final Pattern PYTEST_BANNER = Pattern.compile("=+ (FAILURES|ERRORS) =+");

    private static final Pattern PYTEST_FAILURE = Pattern.compile("_+ .* _+");
    private static final Pattern PYTEST_ARGUMENT = Pattern.compile("\\w+ += .*");

    private SourceQuotes() {}

    public static String removeFrom(String output, Path project) throws IOException {
        return removeFrom(output, linesOfNamedFiles(output, project));
    }

    /** For the message of a Java test, which quotes source only where it passes on a child process's traceback. */
    public static String removeFromTracebacks(String message) {
        return PYTHON_FRAME.matcher(message).find() ? removeFrom(message, Set.of()) : message;
    }

    private static String removeFrom(String output, Set<String> source) {
        return withoutQuotes(output, source).stream()
                .map(line -> line.contains("\\n")
                        ? String.join(
                                "\\n",
                                withoutQuotes(ESCAPED_LINE_END.matcher(line).replaceAll("\n") + "\n", source))
                        : line)
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static List<String> withoutQuotes(String output, Set<String> source) {
        List<String> lines = output.lines().toList();
        List<String> kept = new ArrayList<>();
        // In JUnit XML, the trace has no heading.
        boolean inPytestTrace = output.contains("\nE   ");
        boolean ruled = RULE.matcher(output).find();
        String above = "";
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            String below = at + 1 < lines.size() ? lines.get(at + 1) : "";
            inPytestTrace = PYTEST_FAILURE.matcher(line).matches()
                    || (inPytestTrace && !line.startsWith("--") && !line.startsWith("=="));
            boolean framed = followsFrame(above, line);
            boolean quote = framed
                    || source.contains(line.strip())
                    || source.contains(GUTTER.matcher(line).replaceFirst("").strip())
                    || isPointedAt(line, below)
                    || (below.startsWith("-----")
                            && UNITTEST_FAILURE.matcher(above).matches())
                    || PYTEST_BANNER.matcher(line).matches()
                    || (ruled && NUMBERED.matcher(line).matches())
                    || SHELL_QUOTE.matcher(line).matches()
                    || (inPytestTrace && PYTEST_ARGUMENT.matcher(line).matches());
            // Node makes the message of a bare assertion from its source, and only if that assertion failed.
            kept.add(quote && !above.endsWith("evaluated to a falsy value:") ? REMOVED : line);
            // A frame may quote several lines.
            above = line.isBlank() || framed ? above : line;
        }
        return kept;
    }

    /** A diff or a log may put a prefix before each line, with a time in it. */
    private static boolean followsFrame(String above, String line) {
        Matcher frame = PYTHON_FRAME.matcher(above);
        return frame.find()
                && line.replaceAll("\\d", "0")
                        .startsWith(above.substring(0, frame.start()).replaceAll("\\d", "0") + "  ");
    }

    /** The lines of a diff of values are pointed at too, and are no source. */
    private static boolean isPointedAt(String line, String below) {
        return POINTER.matcher(below).matches() && !line.matches("\\s*[-+] .*");
    }

    /** A runner may have changed directory, so a relative name stands for every file of that name. */
    private static Set<String> linesOfNamedFiles(String output, Path project) throws IOException {
        Set<File> files = PLACE.matcher(output)
                .results()
                .map(place -> new File(Objects.requireNonNullElse(place.group(1), place.group(2))))
                .collect(Collectors.toSet());
        Set<String> names = files.stream().map(File::getName).collect(Collectors.toSet());
        files.removeIf(file -> !file.isAbsolute());
        if (!names.isEmpty()) {
            FileTree.under(project).stream()
                    .map(Path::toFile)
                    .filter(file -> names.contains(file.getName()))
                    .forEach(files::add);
        }
        Set<String> lines = new HashSet<>();
        for (File file : files) {
            if (file.isFile() && file.canRead() && file.length() > 0 && file.length() <= LARGEST_SOURCE) {
                new String(Files.readAllBytes(file.toPath()), UTF_8)
                        .lines()
                        .map(String::strip)
                        .forEach(lines::add);
            }
        }
        lines.remove("");
        return lines;
    }
}
