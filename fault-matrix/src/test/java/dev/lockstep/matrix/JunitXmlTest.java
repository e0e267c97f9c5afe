package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JunitXmlTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tests/test_a.py::Sweep::test_live | tests.test_a.Sweep | test_live[1]   | <failure message='lost'/> | killed
            shop.SweepTest#live               | shop.SweepTest     | live(Path)     | <error>lost</error>       | killed
            TestLive                          | example/shop       | TestLive/empty | <failure>lost</failure>   | killed
            keeps a live file                 | test               | keeps a live file | <failure>lost</failure> | killed
            shop.SweepTest#live               | shop.SweepTest     | live           | <failure>other</failure>  | wrong-reason
            shop.SweepTest#live               | shop.SweepTest     | live           | <skipped message='lost'/> | survived
            shop.SweepTest#live               | shop.SweepTest     | live           | ''                        | survived
            shop.SweepTest#live               | shop.SweepTest     | live           | <broken                   | wrong-reason
            """)
    void onlyTheNamedTestsOwnFailureCounts(String test, String owner, String name, String fate, String verdict)
            throws IOException {
        String ownCase =
                "<testsuite><testcase classname='" + owner + "' name='" + name + "'>%s</testcase>%s</testsuite>";
        String another = "<testcase classname='shop.OtherTest' name='live'><failure>lost</failure></testcase>";
        runnerWrites(ownCase.formatted("", ""), ownCase.formatted(fate, another));
        project.row("A", test, "lost", "clean.sh", "live*", "never");

        project.matrix("run");

        assertThat(project.verdicts()).containsExactly("A " + verdict);
    }

    @ParameterizedTest
    @CsvSource({
        "tests/test_a.py::live, tests.test_a, tests.test_a.Other",
        "shop.SweepTest#live, shop.SweepTest, shop.SweepTest$Inner",
        "shop.SweepTest#live, shop.SweepTest, shop.old.SweepTest"
    })
    void aNamesakeInADeeperPlaceIsAnotherTest(String test, String owner, String other) throws IOException {
        String report = "<testsuite><testcase classname='" + owner + "' name='live'/><testcase classname='" + other
                + "' name='live'>%s</testcase></testsuite>";
        runnerWrites(report.formatted(""), report.formatted("<failure>lost</failure>"));
        project.row("A", test, "lost", "clean.sh", "live*", "never");

        project.matrix("run");

        assertThat(project.verdicts()).containsExactly("A survived");
    }

    @Test
    void aTestThatIsSkippedOrOnlyInAnOldReportStopsTheRun() throws IOException {
        runnerWrites("<testsuite><testcase name='skipped'><skipped/></testcase></testsuite>", "");
        project.write("reports/old.xml", "<testsuite><testcase name='gone'/></testsuite>");
        project.row("A", "skipped", "lost", "clean.sh", "live*", "never");
        project.row("B", "gone", "lost", "clean.sh", "live*", "never");

        var run = project.matrix("run");

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).contains("skipped is skipped", "gone does not exist");
    }

    private void runnerWrites(String unpatched, String patched) throws IOException {
        project.write("unpatched", unpatched);
        project.write("patched", patched);
        project.write("fault-matrix.toml", """
                [command]
                junit-xml = "reports/*.xml"
                test = "sh runner.sh"
                """);
        project.write("runner.sh", """
                mkdir -p reports
                grep -q never clean.sh && cp patched reports/new.xml && echo lost && exit 1
                cp unpatched reports/new.xml
                """);
    }
}
