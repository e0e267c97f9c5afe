package dev.lockstep.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlReportTest {
    private static final String MARKUP = "</pre><script>alert(1)</script><img src=x> ' & {{name}} \\\" onclick=\\\"x";

    @TempDir
    Path reports;

    @Test
    void noResultsAreNotAPass() throws IOException {
        assertThat(page().select("header.bad h1").text()).isEqualTo("No results");
    }

    @Test
    void aRowOpensToItsDiffAndFailureAndFailingRowsComeFirst() throws IOException {
        write("fault-matrix.json", """
                {"rows":[{"id":"P1","verdict":"killed","modelled":"no Windows here"},
                  {"id":"P2","verdict":"wrong-reason","message":"it broke","diff":"-guard();\\n+// none\\n"}]}""");

        Document page = page();

        assertThat(page.select("h1").text()).isEqualTo("Failed");
        assertThat(page.select("#matrix summary b").eachText()).containsExactly("P2", "P1");
        assertThat(page.select("details[open] .removed").text()).isEqualTo("-guard();");
        assertThat(page.select("details[open] pre").last().text()).isEqualTo("it broke");
        assertThat(page.select(".parts").text()).contains("1 of 2 rows killed", "P1 is modelled: no Windows here");
    }

    @Test
    void aLockIsDrawnInItsActorsLaneFromItsFirstStepToItsLast() throws IOException {
        write("timelines/race.json", """
                {"name":"race","failure":"lost","actors":["prune","fork"],
                 "steps":[{"actor":"prune","text":"list"},{"actor":"fork","text":"lock"},
                          {"actor":"prune","text":"try","result":"busy"},{"actor":"fork","text":"exit"}],
                 "locks":[{"actor":"fork","path":"lease","exclusive":false,"from":1,"to":3},
                          {"actor":"fork","path":"turn","exclusive":true,"from":2,"to":2}]}""");

        Document page = page();

        assertThat(page.select("h1").text()).isEqualTo("Failed");
        assertThat(page.select(".lanes td:nth-child(2)").eachText()).containsExactly("list", "try busy");
        assertThat(page.select(".lanes td:nth-child(3)").eachAttr("class"))
                .containsExactly("bar ", "bar shared first", "bar shared", "bar shared last");
        assertThat(page.select(".lanes td:nth-child(4).exclusive").eachAttr("title"))
                .containsExactly("exclusive lock on turn, steps 3 to 3");
    }

    @Test
    void aFindingIsNotAPass() throws IOException {
        write("exploration.json", "{\"explorations\":[{\"name\":\"race\",\"schedules\":5,\"finding\":\"lost\"}]}");
        write("timelines/race.json", "{\"name\":\"race\",\"failure\":\"lost\"}");

        assertThat(page().select("header.note h1").text()).isEqualTo("Findings to review");
    }

    @Test
    void aJudgedFindingIsRedWithItsTraceOpen() throws IOException {
        write("exploration.json", "{\"explorations\":[{\"name\":\"race\",\"schedules\":5,\"finding\":\"lost\"}]}");
        write("timelines/race.json", "{\"name\":\"race\",\"failure\":\"lost\"}");

        Document page = Jsoup.parse(HtmlReport.writeJudged(reports));

        assertThat(page.select("header.bad h1").text()).isEqualTo("Failed");
        assertThat(page.select(".problems").text()).isEqualTo("race: lost");
        assertThat(page.select("#timelines details[open] > summary").text()).isEqualTo("failed race");
        assertThat(page.select(".good")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true,good,Passed,passed", "false,note,No verdict,partial"})
    void aJudgedSearchPassesOnlyIfItWasExhausted(boolean exhausted, String tone, String verdict, String badge)
            throws IOException {
        write("exploration.json", "{\"explorations\":[{\"schedules\":5,\"exhausted\":" + exhausted + "}]}");

        Document page = Jsoup.parse(HtmlReport.writeJudged(reports));

        assertThat(page.select("header." + tone + " h1").text()).isEqualTo(verdict);
        assertThat(page.select(".parts .badge").eachText()).containsExactly(badge);
    }

    @Test
    void aFailingTimelineFailsAJudgedPageBesideASearchThatPassed() throws IOException {
        write("exploration.json", "{\"explorations\":[{\"name\":\"one\",\"schedules\":5,\"exhausted\":true}]}");
        write("timelines/other.json", "{\"name\":\"other\",\"failure\":\"lost\"}");

        assertThat(Jsoup.parse(HtmlReport.writeJudged(reports)).select("h1").text())
                .isEqualTo("Failed");
    }

    @Test
    void eachRaceIsAnArrowBetweenItsTwoStepsAndASentence() throws IOException {
        write("timelines/race.json", """
                {"name":"race","failure":"lost","actors":["a","b"],
                 "steps":[{"actor":"b","text":"read"},{"actor":"a","text":"stat"},
                          {"actor":"a","text":"write"},{"actor":"b","text":"unlink"},{"actor":"a","text":"exit"}],
                 "races":[{"earlier":0,"later":2,"text":"b read first"},{"earlier":2,"later":3,"text":"a wrote first"}]}""");

        Document page = page();

        assertThat(page.select(".race").eachText()).containsExactly("race b read first", "race a wrote first");
        assertThat(page.select(".racing").eachText()).containsExactly("read", "write", "unlink");
        assertThat(page.select(".lanes td:nth-child(2)").eachAttr("class"))
                .containsExactly("arrow from", "arrow past", "arrow to", "arrow", "arrow");
        assertThat(page.select(".lanes td:nth-child(3)").eachAttr("class"))
                .containsExactly("arrow joined", "arrow", "arrow joined from", "arrow to", "arrow");
        assertThat(page.select(".lanes td:nth-child(4)").eachAttr("class"))
                .containsExactly("step joined", "step", "step racing later", "step joined", "step");
    }

    @ParameterizedTest
    @CsvSource({"-1,1", "0,2", "1,0", "1,1"})
    void aRaceThatDoesNotFitTheStepsKeepsOnlyItsSentence(int earlier, int later) throws IOException {
        write("timelines/race.json", """
                {"steps":[{"actor":"a"},{"actor":"b"}],"races":[{"earlier":%d,"later":%d,"text":"odd"}]}""".formatted(earlier, later));

        Document page = page();

        assertThat(page.select(".race").text()).isEqualTo("race odd");
        assertThat(page.select(".arrow, .racing")).isEmpty();
    }

    @Test
    void anUnfinishedSearchIsShownAsSuch() throws IOException {
        write("exploration.json", """
                {"explorations":[{"name":"three actors","schedules":5000,"exhausted":false}]}""");

        assertThat(page().select(".parts").text()).contains("0 of 1 exhausted", "Not exhausted: three actors");
    }

    @ParameterizedTest
    @CsvSource({
        "true,ACCEPTABLE,3,Passed",
        "true,FORBIDDEN,3,Failed",
        "true,UNKNOWN,3,Failed",
        "true,ACCEPTABLE,0,Failed",
        "false,ACCEPTABLE,3,Failed"
    })
    void jcstressPassesOnlyWithSamplesThatAreAllAcceptable(boolean ran, String expect, int samples, String verdict)
            throws IOException {
        write("jcstress.json", """
                {"tests":[{"name":"T","ran":%s,"passed":true,"outcomes":[{"expect":"%s","samples":%d}]}]}""".formatted(ran, expect, samples));

        assertThat(page().select("h1").text()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "{\"rows\":[null]}", "{\"rows\":[{}]}", "{\"rows\":["})
    void aDamagedResultFileIsAFailure(String content) throws IOException {
        write("fault-matrix.json", content);

        assertThat(page().select("h1").text()).isEqualTo("Failed");
    }

    @Test
    void textStaysTextEverywhere() throws IOException {
        write("fault-matrix.json", """
                {"problem":"@\\n@","rows":[{"id":"@","edit":"@","test":"@","verdict":"@","message":"@","advice":"@",
                  "failsWith":"@","modelled":"@","diff":"@"}]}""".replace("@", MARKUP));
        write("exploration.json", """
                {"explorations":[{"name":"@","actors":["@"],"bound":"@","finding":"@"}]}""".replace("@", MARKUP));
        write("jcstress.json", """
                {"tests":[{"name":"@","description":"@","outcomes":[{"outcome":"@","expect":"@","description":"@"}]}]}""".replace("@", MARKUP));
        write("timelines/t.json", """
                {"name":"@","failure":"@","schedule":"@","actors":["@"],"steps":[{"actor":"@","text":"@","result":"@"},{}],
                 "races":[{"earlier":0,"later":1,"text":"@"}],"locks":[{"actor":"@","path":"@"}]}""".replace("@", MARKUP));

        Document page = page();

        assertThat(page.select("section")).hasSize(4);
        assertThat(page.select("script, img, link, [onclick], [src]")).isEmpty();
        assertThat(page.select("#matrix summary b").text()).isEqualTo(MARKUP.replace("\\", ""));
    }

    private Document page() throws IOException {
        return Jsoup.parse(HtmlReport.write(reports));
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(reports.resolve(name).getParent());
        Files.writeString(reports.resolve(name), content);
    }
}
