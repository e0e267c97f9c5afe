package dev.lockstep.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
    @TempDir
    Path home;

    private final StringWriter summary = new StringWriter();

    @BeforeEach
    void leaveAGreenBuild() throws IOException {
        write(
                "pom.xml",
                "<project><modules><module>impl</module><module>stress/scenarios</module></modules></project>");
        testClass("impl", "StoreTest", "");
        testClass("stress/scenarios", "RaceTest", "");
        write("reports/exploration.json", """
                {"explorations":[{"name":"prune and fork","schedules":1200,"exhausted":true}]}""");
        write("reports/jcstress.json", """
                {"tests":[{"name":"Appends","ran":true,"passed":true,
                  "outcomes":[{"outcome":"both","expect":"ACCEPTABLE","samples":5}]}]}""");
        matrix("killed", 1);
    }

    @Test
    void passesWhenEverythingRanAndPassed() throws IOException {
        assertThat(passes(false)).isTrue();
        assertThat(summary.toString())
                .contains(
                        "PASSED",
                        "1 passed, 0 failed",
                        "1,200 schedules",
                        "0 forbidden",
                        "1 of 1 rows killed",
                        "1 of 1 killed");
        assertThat(home.resolve("reports/index.html")).content(UTF_8).contains("<h1>Passed</h1>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "reports/exploration.json",
                "reports/jcstress.json",
                "reports/fault-matrix.json",
                "impl/target/surefire-reports/TEST-a.StoreTest.xml",
                "stress/scenarios/target/surefire-reports/TEST-a.RaceTest.xml"
            })
    void failsWhenAPartDidNotRunOrLeftHalfAFile(String file) throws IOException {
        write(file, Files.readString(home.resolve(file)).substring(0, 20));
        assertThat(passes(false)).isFalse();

        Files.delete(home.resolve(file));
        assertThat(passes(false)).isFalse();
        assertThat(home.resolve("reports/index.html")).content(UTF_8).contains("<h1>Failed</h1>", "did not run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"failure", "error", "flakyFailure"})
    void namesAFailedTest(String tag) throws IOException {
        testClass("stress/scenarios", "RaceTest", "<" + tag + " message='parent is gone'/>");

        assertThat(passes(false)).isFalse();
        assertThat(summary.toString()).contains("Failed: a.RaceTest#holds");
        assertThat(home.resolve("reports/index.html")).content(UTF_8).contains("parent is gone");
    }

    @Test
    void namesATestClassThatLeftNoReport() throws IOException {
        write("impl/src/test/java/a/LostTest.java", "class LostTest {\n@Test void holds() {} }");

        assertThat(passes(false)).isFalse();
        assertThat(summary.toString()).contains("Did not run: a.LostTest");
    }

    @Test
    void aSkippedTestFailsTheGateUnlessItIsListed() throws IOException {
        testClass("impl", "WindowsTest", "<skipped message='not on Linux'/>");
        write("stress/gate/allowed-skips.txt", "a.WindowsTest#hold");
        assertThat(passes(false)).isFalse();

        write("stress/gate/allowed-skips.txt", "\uFEFF# Why\r\na.WindowsTest#holds\r\n");
        assertThat(passes(false)).isTrue();
        assertThat(summary.toString()).contains("Skipped: a.WindowsTest#holds(Stage) (not on Linux)");
    }

    @Test
    void onlyAShardMayLeaveWorkToOtherShards() throws IOException {
        testClass("stress/scenarios", "PairsTest", "<skipped message='belongs to another shard'/>");
        matrix("killed", 2);

        assertThat(passes(true)).isTrue();
        assertThat(passes(false)).isFalse();
        assertThat(summary.toString()).contains("only some of its rows", "not in stress/gate/allowed-skips.txt");
    }

    @Test
    void aFindingThatAPassingTestExpectedIsNamedAndPasses() throws IOException {
        write(
                "reports/exploration.json",
                "{\"explorations\":[{\"name\":\"race\",\"schedules\":5,\"finding\":\"lost\"}]}");

        assertThat(passes(false)).isTrue();
        assertThat(home.resolve("reports/index.html"))
                .content(UTF_8)
                .contains("<h1>Passed</h1>", "Finding in race: lost");
    }

    @Test
    void failsWhenARowSurvives() throws IOException {
        matrix("survived", 1);

        assertThat(passes(false)).isFalse();
        assertThat(summary.toString()).contains("0 of 1 rows killed", "A1 survived");
    }

    private boolean passes(boolean sharded) throws IOException {
        Gate.close(home, home.resolve("reports"), sharded, new PrintWriter(summary, true));
        return Files.exists(home.resolve("reports").resolve(Gate.PASSED));
    }

    private void matrix(String verdict, int total) throws IOException {
        write(
                "reports/fault-matrix.json",
                "{\"rows\":[{\"id\":\"A1\",\"verdict\":\"%s\"}],\"total\":%d}".formatted(verdict, total));
    }

    private void testClass(String module, String name, String result) throws IOException {
        write(module + "/src/test/java/a/" + name + ".java", "class " + name + " {\n@Test void holds() {} }");
        write(
                module + "/target/surefire-reports/TEST-a." + name + ".xml",
                "<testsuite name='a.%1$s'><testcase classname='a.%1$s' name='holds(Stage)'>%2$s</testcase></testsuite>"
                        .formatted(name, result));
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(home.resolve(path).getParent());
        Files.writeString(home.resolve(path), text);
    }
}
