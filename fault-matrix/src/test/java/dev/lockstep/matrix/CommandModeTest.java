package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.cli.Main;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandModeTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
    }

    @Test
    void givesEachKindOfRowItsVerdictAndLeavesTheProjectAlone() throws IOException {
        project.killedRow("P2");
        project.row("P3", "removes_old", "x", "clean.sh", "live*", "never");
        project.row("P4", "keeps_live", "another reason", "clean.sh", "live*", "never");
        project.row("P10", "keeps_live", "x", "clean.sh", "esac", "");
        project.killedRow("P11");
        project.edit("mutations/P11.patch", "name=$1", "name=$2");
        Map<Path, String> before = project.files();

        var run = project.matrix("run");

        assertThat(run.exit()).isEqualTo(1);
        assertThat(project.verdicts())
                .containsExactly("P2 killed", "P3 survived", "P4 wrong-reason", "P10 uncompilable", "P11 stale");
        assertThat(run.out()).contains("1 of 5 rows killed", "Strengthen the test", "fault-matrix refresh");
        assertThat(project.files()).isEqualTo(before);
        assertThat(project.matrix("run", "P2").exit()).isZero();
    }

    @Test
    @Tag("stress")
    void aTimeoutEndsEvenAProcessWhoseParentHasGone() throws Exception {
        Path lock = directory.resolve("held");
        project.edit("fault-matrix.toml", "[command]", "timeout = 2\n[command]");
        project.row("T", "keeps_live", "x", "clean.sh", "# The end.", "(flock '" + lock + "' sleep 600 &); sleep 600");

        assertThat(project.matrix("run").exit()).isEqualTo(1);

        assertThat(project.verdicts()).containsExactly("T timeout");
        assertThat(lock).exists();
        assertThat(project.sh("flock -w 60 '" + lock + "' true")).isZero();
    }

    @Test
    void aTestThatFailsUnpatchedStopsTheRunAndReplacesTheGreenReports() throws IOException {
        project.killedRow("A");
        assertThat(project.matrix("run").exit()).isZero();
        project.row("B", "misspelt", "no test", "clean.sh", "live*", "never");

        var run = project.matrix("run");

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).contains("misspelt fails without any patch");
        assertThat(project.verdicts()).containsExactly("A not-run", "B not-run");
        assertThat(project.read("target/reports/index.html")).contains("<h1>Failed</h1>", "no test misspelt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{test}", "'{test}'", "\"{test}\""})
    void theNameOfATestIsOneArgumentWhateverIsInIt(String placeholder) throws IOException {
        String name = "it's \"a\"  $(echo b); `c` * \\ {test}";
        project.write("name", name);
        project.write("fault-matrix.toml", "[command]\ntest = '''sh one.sh " + placeholder + " '''\n");
        project.write("one.sh", "[ $# = 1 ] && [ \"$1\" = \"$(cat name)\" ] && sh checks.sh keeps_live\n");
        project.row("A", name, "a live file", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fault-matrix.toml", "mutations/A.patch"})
    void filesSavedOnWindowsWork(String file) throws IOException {
        project.killedRow("A");
        project.write(file, "\uFEFF" + project.read(file).replace("\n", "\r\n") + "\r\n");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void theConfigurationCanOrderTheLettersOfIds() throws IOException {
        project.edit("fault-matrix.toml", "[command]", "order = ['P', 'C']\n[command]");
        for (String id : List.of("A1", "C1", "P10", "P9")) {
            project.killedRow(id);
        }

        assertThat(Rows.read(Config.read(project.root().resolve("fault-matrix.toml")), List.of()))
                .extracting(Row::id)
                .containsExactly("P9", "P10", "C1", "A1");
    }

    @Test
    void coloursInTheOutputDoNotSplitTheExpectedText() throws IOException {
        project.edit("checks.sh", "a live file", "a \u001b[1;31mlive\u001b[0m file");
        project.killedRow("A");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void anAbsoluteLinkIntoTheProjectLeadsIntoTheCopy() throws IOException {
        Files.createSymbolicLink(
                project.root().resolve("linked.sh"), project.root().toRealPath().resolve("clean.sh"));
        project.edit("checks.sh", "./clean.sh", "./linked.sh");
        project.killedRow("A");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void noReportHoldsARawControlCharacter() throws IOException {
        String controls = "\033\007\177\233" + Character.toString(0x202e);
        project.edit("checks.sh", "removed, in", "removed" + controls + ", in");
        project.row("A", "keeps_live", "removed" + controls + ",", "clean.sh", "live*", "never" + controls);
        project.edit("mutations/A.patch", "Edit A", "a" + controls + "b");

        assertThat(project.matrix("run").exit()).isZero();

        for (String report : List.of("index.html", "fault-matrix.md", "fault-matrix.json")) {
            assertThat(project.read("target/reports/" + report)).doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\r\n\t]]");
        }
        assertThat(project.results().get("A").edit()).isEqualTo("a" + controls + "b");
    }

    @Test
    void textStaysTextInMarkdownAndOnTheTerminal() throws IOException {
        project.killedRow("A");
        project.edit("mutations/A.patch", "Edit A", "a | <b> [c](d) `e` \u001b[2J");

        var run = project.matrix("run");

        assertThat(run.out()).doesNotContain("\u001b").contains("\\u001b[2J");
        assertThat(project.read("target/reports/fault-matrix.md"))
                .contains("| a \\| &lt;b&gt; \\[c\\](d) \\`e\\` \\[2J |");
    }

    @Test
    @Tag("stress")
    void aTestsNameReachesTheCommandIntactOrIsRefused() throws Exception {
        project.write(
                "checks.sh", "[ \"$1\" = café ] || exit 1; grep -q never clean.sh || exit 0; echo lost; exit 1\n");
        project.row("A", "café", "lost", "clean.sh", "live*", "never");

        // Whether Java can spell an accent in the C locale depends on the platform.
        int exit = project.sh("LC_ALL=C '%s/bin/java' -cp '%s' %s run >said 2>&1"
                .formatted(
                        System.getProperty("java.home"), System.getProperty("java.class.path"), Main.class.getName()));

        assertThat(project.read("said")).contains(exit == 0 ? "1 of 1 rows killed" : "run in a UTF-8 locale");
    }
}
