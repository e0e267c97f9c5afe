package dev.lockstep.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.internal.Terminal;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Results in the JUnit XML format, which CI services show as tests. */
public final class JunitXml {
    /** What XML 1.0 forbids beside the control characters: half a surrogate pair, and two non-characters. */
    private static final Pattern NOT_XML = Pattern.compile("[\\p{Cs}\\x{fffe}\\x{ffff}]");

    private JunitXml() {}

    /**
     * Writes a test case for each result. The verdict {@code failed} is a failure, and any other but {@code passed}
     * is an error. Characters that XML cannot hold are spelled out.
     *
     * @param file replaced if it exists; its directory is created if it is missing
     * @throws UncheckedIOException if the file cannot be written
     */
    public static void write(Path file, List<RaceResult> results) {
        try {
            var text = new StringWriter();
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            suite(xml, results);
            xml.close();
            Path directory = file.toAbsolutePath().getParent();
            if (directory != null && !Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            Files.writeString(file, text + "\n", UTF_8);
        } catch (XMLStreamException e) {
            throw new UncheckedIOException(new IOException(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void suite(XMLStreamWriter xml, List<RaceResult> results) throws XMLStreamException {
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeCharacters("\n");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "lockstep");
        xml.writeAttribute("tests", String.valueOf(results.size()));
        xml.writeAttribute("failures", count(results, "failure"));
        xml.writeAttribute("errors", count(results, "error"));
        xml.writeAttribute("skipped", "0");
        xml.writeAttribute(
                "time", time(results.stream().mapToDouble(RaceResult::seconds).sum()));
        for (RaceResult result : results) {
            xml.writeCharacters("\n  ");
            testCase(xml, result);
        }
        xml.writeCharacters("\n");
        xml.writeEndDocument();
    }

    private static void testCase(XMLStreamWriter xml, RaceResult result) throws XMLStreamException {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", "lockstep");
        xml.writeAttribute("name", legal(Terminal.oneLine(result.name())));
        xml.writeAttribute("time", time(result.seconds()));
        xml.writeStartElement(element(result));
        if (!result.verdict().equals("passed")) {
            xml.writeAttribute("message", legal(Terminal.oneLine(headline(result))));
            xml.writeAttribute(
                    "type", legal(Terminal.oneLine(result.kind().isEmpty() ? result.verdict() : result.kind())));
        }
        xml.writeCharacters(legal(Terminal.plain(details(result))));
        xml.writeEndElement();
        xml.writeEndElement();
    }

    private static String element(RaceResult result) {
        return switch (result.verdict()) {
            case "passed" -> "system-out";
            case "failed" -> "failure";
            default -> "error";
        };
    }

    private static String headline(RaceResult result) {
        return result.finding()
                .lines()
                .findFirst()
                .orElse("No verdict: " + result.gaps().stream().findFirst().orElse("the search was not exhausted"));
    }

    private static String details(RaceResult result) {
        List<String> lines = new ArrayList<>();
        if (!result.finding().isEmpty()) {
            lines.addAll(List.of(result.finding(), ""));
        }
        if (!result.race().isEmpty()) {
            lines.addAll(List.of("The race: " + result.race() + ".", ""));
        }
        int width = result.steps().stream()
                .mapToInt(step -> step.actor().length())
                .max()
                .orElse(0);
        int number = 0;
        for (Timeline.Step step : result.steps()) {
            String actor = step.actor() + " ".repeat(width - step.actor().length());
            lines.add(String.format(Locale.ROOT, "%3d  %s  %s  %s", ++number, actor, step.text(), step.result())
                    .stripTrailing());
        }
        if (number > 0) {
            lines.add("");
        }
        if (!result.schedule().isEmpty()) {
            lines.add("Schedule: " + result.schedule());
        }
        lines.add(Part.count(result.schedules(), "schedule")
                + (result.exhausted() ? ", exhausted" : ", not exhausted")
                + (result.bound().isEmpty() ? "" : " (" + result.bound() + ")"));
        result.gaps().forEach(gap -> lines.add("Gap: " + gap));
        return String.join("\n", lines);
    }

    private static String count(List<RaceResult> results, String element) {
        return String.valueOf(
                results.stream().filter(each -> element(each).equals(element)).count());
    }

    private static String time(double seconds) {
        return String.format(Locale.ROOT, "%.3f", seconds);
    }

    /** The JDK's writer escapes markup, but passes on what no parser may accept. */
    private static String legal(String text) {
        return NOT_XML.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }
}
