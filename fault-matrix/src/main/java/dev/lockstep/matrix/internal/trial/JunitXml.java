package dev.lockstep.matrix.internal.trial;

import dev.lockstep.matrix.internal.project.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The JUnit XML that a test command writes in a copy, which tells the named test's fate from that of the others. */
record JunitXml(Path copy, String glob) {
    private static final int NAMES_SHOWN = 10;

    /** A report that came with the copy says nothing of this run. */
    void deleteOld() throws IOException {
        for (Path file : files()) {
            Files.delete(file);
        }
    }

    Outcome outcome(String test, Outcome command) throws IOException {
        if (command.kind() == Outcome.Kind.TIMED_OUT) {
            return command;
        }
        List<Element> all = new ArrayList<>();
        for (Path file : files()) {
            try {
                all.addAll(elements(read(file), "testcase"));
            } catch (SAXException e) {
                return new Outcome(
                        Outcome.Kind.CRASHED, file + " is not JUnit XML: " + e.getMessage() + "\n" + command.text());
            }
        }
        List<Element> own = all.stream().filter(each -> isCalled(each, test)).toList();
        if (own.isEmpty()) {
            String others = all.stream()
                    .limit(NAMES_SHOWN)
                    .map(each -> each.getAttribute("classname") + "." + each.getAttribute("name"))
                    .collect(Collectors.joining(", "));
            return new Outcome(
                    command.kind() == Outcome.Kind.PASSED ? Outcome.Kind.MISSING : Outcome.Kind.CRASHED,
                    (all.isEmpty()
                                    ? "The command wrote no test to " + glob
                                    : glob + " does not hold the test, but " + others)
                            + "\n" + command.text());
        }
        List<String> skips = texts(own, "skipped");
        if (!skips.isEmpty()) {
            return new Outcome(Outcome.Kind.SKIPPED, "The test was skipped: " + String.join("\n", skips));
        }
        List<String> failures = texts(own, "failure", "error");
        return failures.isEmpty()
                ? new Outcome(Outcome.Kind.PASSED, command.text())
                : new Outcome(Outcome.Kind.FAILED, String.join("\n\n", failures));
    }

    private List<Path> files() throws IOException {
        // The folders before the first wildcard may be links.
        String fixed = glob.replaceFirst("[^/]*([*?\\[{].*)?$", "");
        Path folder = copy.resolve(fixed);
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        Path real = folder.toRealPath();
        PathMatcher matcher = copy.getFileSystem().getPathMatcher("glob:" + glob.substring(fixed.length()));
        return FileTree.under(real).stream()
                .filter(file -> matcher.matches(real.relativize(file)))
                .toList();
    }

    /** Runners agree on no more than this: the test ends with the case's name, and what is before it says where. */
    private static boolean isCalled(Element testCase, String test) {
        String name = testCase.getAttribute("name");
        String withoutArguments = name.replaceFirst("(?s)(?<=\\w)[(\\[].*", "");
        if (test.equals(name)
                || test.equals(withoutArguments)
                || name.startsWith(test + "/")
                || name.endsWith("::" + test)) {
            return true;
        }
        Set<String> place =
                new HashSet<>(words(testCase.getAttribute("classname") + " " + testCase.getAttribute("file")));
        for (var suite = testCase.getParentNode(); suite instanceof Element each; suite = suite.getParentNode()) {
            place.addAll(words(each.getAttribute("name")));
        }
        return Stream.of(name, withoutArguments)
                .filter(test::endsWith)
                .map(ending -> test.substring(0, test.length() - ending.length()))
                .anyMatch(before -> before.matches("(?s).*[.:#/> ]")
                        && place.containsAll(words(before.replaceFirst("\\.\\w+::", " ")))
                        && !isDeeper(testCase, before, test));
    }

    /** A namesake in an inner class or a subpackage has all the words of the test's place, and others after the first. */
    private static boolean isDeeper(Element testCase, String before, String test) {
        List<String> owner = words(testCase.getAttribute("classname"));
        int from = words(before).stream().findFirst().map(owner::lastIndexOf).orElse(-1);
        return from >= 0 && !words(test).containsAll(owner.subList(from, owner.size()));
    }

    private static List<String> words(String text) {
        return Pattern.compile("(?U)\\W+")
                .splitAsStream(text)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static List<String> texts(List<Element> cases, String... tags) {
        return cases.stream()
                .flatMap(each -> Stream.of(tags).flatMap(tag -> elements(each, tag).stream()))
                .map(each -> (each.getAttribute("message") + "\n" + each.getTextContent()).strip())
                .toList();
    }

    private static List<Element> elements(Element parent, String tag) {
        NodeList found = parent.getElementsByTagName(tag);
        return IntStream.range(0, found.getLength())
                .mapToObj(at -> (Element) found.item(at))
                .toList();
    }

    private static Element read(Path file) throws IOException, SAXException {
        try {
            var factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(file.toFile()).getDocumentElement();
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
