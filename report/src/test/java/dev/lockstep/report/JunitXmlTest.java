package dev.lockstep.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class JunitXmlTest {
    @TempDir
    Path directory;

    @Test
    void eachResultIsATestCaseWithItsVerdict() throws Exception {
        var steps = List.of(new Timeline.Step("a", "stat cache", "ENOENT"), new Timeline.Step("bee", "exit", ""));

        Document xml = written(
                result("good", "passed", "", List.of(), List.of()),
                result("racy", "failed", "count is 1\nnot 2", List.of(), steps),
                result("slow", "inconclusive", "", List.of("the time ran out"), List.of()));

        assertThat(at(xml, "concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors, ' ', /*/@time)"))
                .isEqualTo("3 1 1 4.500");
        assertThat(at(xml, "count(//testcase[@name='good']/*[self::failure or self::error])"))
                .isEqualTo("0");
        assertThat(at(xml, "//testcase[@name='good']/system-out")).contains("7 schedules, exhausted (1 preemption)");
        assertThat(at(xml, "//testcase[@name='racy']/failure/@message")).isEqualTo("count is 1");
        assertThat(at(xml, "//testcase[@name='racy']/failure"))
                .contains("count is 1\nnot 2", "  1  a    stat cache  ENOENT\n  2  bee  exit\n", "Schedule: a b*");
        assertThat(at(xml, "//testcase[@name='slow']/error/@message")).isEqualTo("No verdict: the time ran out");
    }

    @Test
    void aVerdictThatIsNotKnownIsNoPass() throws Exception {
        assertThat(at(written(result("odd", "", "", List.of(), List.of())), "count(//error)"))
                .isEqualTo("1");
    }

    @Test
    void anyTextMakesValidXml() throws Exception {
        String every =
                IntStream.rangeClosed(0, 0xffff).mapToObj(Character::toString).collect(Collectors.joining(" "));
        String text = "<a b=\"&\">]]> é 😀 " + every;

        Document xml =
                written(result(text, "failed", text, List.of(text), List.of(new Timeline.Step(text, text, text))));

        assertThat(at(xml, "//testcase/@name")).startsWith("<a b=\"&\">]]> é 😀 \\u0000 \\u0001");
        assertThat(at(xml, "//failure")).contains("\\u001b", "\\ud800", "\\uffff", "😀");
    }

    private static RaceResult result(
            String name, String verdict, String finding, List<String> gaps, List<Timeline.Step> steps) {
        return new RaceResult(
                name,
                List.of("a", "bee"),
                verdict,
                7,
                verdict.equals("passed"),
                1.5,
                "1 preemption",
                gaps,
                Map.of(),
                finding.isEmpty() ? "" : "violation",
                finding,
                steps.isEmpty() ? "" : "a b*",
                steps);
    }

    private Document written(RaceResult... results) throws Exception {
        Path file = directory.resolve("new/junit.xml");
        JunitXml.write(file, List.of(results));
        return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(file.toFile());
    }

    private static String at(Document xml, String path) throws Exception {
        return XPathFactory.newDefaultInstance().newXPath().evaluate(path, xml);
    }
}
