package dev.lockstep.matrix.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.matrix.internal.project.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Takes quoted source out of a failure. A traceback that quotes an assertion shows its message, whatever went wrong on
 * that line, and pytest, Jest and compilers quote the lines around it too.
 */
public final class SourceQuotes {
    /** Stands for a quote, so that no text is found across one. */
    private static final String REMOVED = "\0";

    private static final long LARGEST_SOURCE = 4 << 20;
    /** A file with a line number, as in {@code a.go:3}, {@code "a.py", line 3}, {@code a.sh: line 3} or {@code a.ts(3}. */
    private static final Pattern PLACE = Pattern.compile(
            "File \"([^\"\n]{1,4096})\", line \\d|(?<![^\\s\"'(\\[:])([^\\s\"'():\\[]{1,4096}+)(?::|: line |\\()\\d");

    private static final Pattern PYTHON_FRAME = Pattern.compile("[E\\s|]*File \".*\", line \\d+.*");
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
        Set<String> source = linesOfNamedFiles(output, project);
        List<String> lines = output.lines().toList();
        var kept = new StringBuilder();
        // In JUnit XML, the trace has no heading.
        boolean inPytestTrace = output.contains("\nE   ");
        boolean ruled = RULE.matcher(output).find();
        String above = "";
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            inPytestTrace = PYTEST_FAILURE.matcher(line).matches()
                    || (inPytestTrace && !line.startsWith("--") && !line.startsWith("=="));
            boolean quote = source.contains(line.strip())
                    || source.contains(GUTTER.matcher(line).replaceFirst("").strip())
                    || followsFrame(above, line)
                    || (at + 1 < lines.size() && isPointedAt(line, lines.get(at + 1)))
                    || PYTEST_BANNER.matcher(line).matches()
                    || (ruled && NUMBERED.matcher(line).matches())
                    || SHELL_QUOTE.matcher(line).matches()
                    || (inPytestTrace && PYTEST_ARGUMENT.matcher(line).matches());
            // Node makes the message of a bare assertion from its source, and only if that assertion failed.
            kept.append(quote && !above.endsWith("evaluated to a falsy value:") ? REMOVED : line)
                    .append('\n');
            above = line.isBlank() ? above : line;
        }
        return kept.toString();
    }

    private static boolean followsFrame(String above, String line) {
        return PYTHON_FRAME.matcher(above).matches()
                && line.startsWith(above.substring(0, above.indexOf("File")) + "  ");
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
