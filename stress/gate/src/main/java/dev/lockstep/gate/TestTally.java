package dev.lockstep.gate;

import dev.lockstep.report.Part;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/** Counts what Surefire reported for some modules, and finds the test classes that it did not report. */
final class TestTally {
    private static final Pattern TEST_FILE = Pattern.compile("(Test.*|.*(Test|Tests|TestCase))\\.java");
    private static final Pattern TEST_ANNOTATION = Pattern.compile(
            "(?m)^\\s*@(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property|Example)\\b");
    private static final Pattern ABSTRACT = Pattern.compile("(?m)^(public )?(abstract class|interface) ");

    private final AllowedSkips skips;
    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private int passed;
    private int failed;
    private int skipped;

    private TestTally(AllowedSkips skips) {
        this.skips = skips;
    }

    static Part of(String name, Path home, List<String> modules, AllowedSkips skips) throws IOException {
        var tally = new TestTally(skips);
        for (String module : modules) {
            tally.addModule(module, home.resolve(module));
        }
        if (tally.passed + tally.failed + tally.skipped == 0) {
            return Part.didNotRun(name, "No test of " + String.join(", ", modules) + " ran");
        }
        String summary = tally.passed + " passed, " + tally.failed + " failed, " + tally.skipped + " skipped";
        return new Part(name, summary, tally.problems, tally.notes);
    }

    private void addModule(String name, Path module) throws IOException {
        Set<String> reported = new HashSet<>();
        for (Path file : filesUnder(module.resolve("target/surefire-reports"), Pattern.compile("TEST-.*\\.xml"))) {
            try {
                Element suite = Xml.read(file);
                for (Element test : Xml.elements(suite, "testcase")) {
                    reported.add(suite.getAttribute("name").replaceFirst("\\$.*", ""));
                    reported.add(test.getAttribute("classname").replaceFirst("\\$.*", ""));
                    add(test);
                }
            } catch (IOException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        List<String> missing = testClasses(module.resolve("src/test/java")).stream()
                .filter(type -> !reported.contains(type))
                .toList();
        if (reported.isEmpty() && !missing.isEmpty()) {
            problems.add("The tests of " + name + " did not run");
        } else {
            missing.forEach(type -> (skips.allows(type, "") ? notes : problems).add("Did not run: " + type));
        }
    }

    private void add(Element test) {
        String name = test.getAttribute("classname") + "#" + test.getAttribute("name");
        Optional<Element> failure = Stream.of("failure", "error", "flakyFailure", "flakyError")
                .flatMap(tag -> Xml.elements(test, tag).stream())
                .findFirst();
        Optional<Element> skip = Xml.elements(test, "skipped").stream().findFirst();
        if (failure.isPresent()) {
            failed++;
            problems.add("Failed: " + name + "\n" + details(failure.get()));
        } else if (skip.isPresent()) {
            skipped++;
            String reason = details(skip.get())
                    .lines()
                    .findFirst()
                    .orElse("no reason given")
                    .replaceFirst("^[\\w.]+Exception: (Assumption failed: )?", "");
            if (skips.allows(name, reason)) {
                notes.add("Skipped: " + name + " (" + reason + ")");
            } else {
                problems.add("Skipped, and not in stress/gate/allowed-skips.txt: " + name + " (" + reason + ")");
            }
        } else {
            passed++;
        }
    }

    private static String details(Element element) {
        String trace = element.getTextContent().strip();
        return trace.isEmpty() ? element.getAttribute("message") : trace;
    }

    /** The classes that Surefire would run. A JVM that crashes leaves no report for the rest of them. */
    private static List<String> testClasses(Path sources) throws IOException {
        List<String> classes = new ArrayList<>();
        for (Path file : filesUnder(sources, TEST_FILE)) {
            String source = Files.readString(file);
            if (TEST_ANNOTATION.matcher(source).find()
                    && !ABSTRACT.matcher(source).find()) {
                classes.add(sources.relativize(file)
                        .toString()
                        .replaceFirst("\\.java$", "")
                        .replace(File.separatorChar, '.'));
            }
        }
        return classes;
    }

    private static List<Path> filesUnder(Path directory, Pattern name) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(
                            file -> name.matcher(file.getFileName().toString()).matches())
                    .sorted()
                    .toList();
        }
    }
}
