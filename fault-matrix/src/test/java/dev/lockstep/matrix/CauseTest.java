package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A kill is the patch's doing, and for the stated reason. */
class CauseTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"$run -ge 2", "$run -eq 2", "$((run % 2)) -eq 0"})
    void aTestThatFailsOnLaterRunsKillsNothing(String condition) throws IOException {
        project.beforeEachTest("echo >>'%1$s'; run=$(wc -l <'%1$s'); [ %2$s ] && echo a live file was removed && exit 1"
                .formatted(directory.resolve("runs"), condition));
        project.harmlessRow("A");

        assertThat(project.matrix("run").exit()).isEqualTo(1);
        assertThat(project.verdicts()).containsExactly("A unconfirmed");
    }

    @Test
    void noOtherRowRunsBetweenARowsFirstFailureAndItsControl() throws IOException {
        Path log = directory.resolve("log");
        project.beforeEachTest("printf $1 >>'" + log + "'; set -- keeps_live");
        for (String id : List.of("A", "B", "C", "D")) {
            project.row(id, id, "a live file", "clean.sh", "live*", "never");
        }

        assertThat(project.matrix("run", "--jobs=4").exit()).isZero();
        assertThat(Files.readString(log)).matches("....((.)\\2\\2){4}");
    }

    @Test
    void independentRowsRunSideBySide() throws Exception {
        project.edit("fault-matrix.toml", "[command]", "independent = true\n[command]");
        project.sh("mkfifo ../meeting");
        project.row("A", "keeps_live", "x", "clean.sh", "# The end.", "echo >'" + directory.resolve("meeting") + "'");
        project.row("B", "keeps_live", "x", "clean.sh", "# The end.", "cat '" + directory.resolve("meeting") + "'");

        project.matrix("run", "--jobs=2");

        assertThat(project.verdicts()).containsExactly("A survived", "B survived");
    }

    @ParameterizedTest
    @Tag("stress")
    @CsvSource({"9000000, wrong-reason", "70000000, unconfirmed"})
    void aLongPassingRunDoesNotHideThatItPrintsTheText(int bytes, String verdict) throws IOException {
        project.write("checks.sh", "echo checking; . ./clean.sh; head -c " + bytes + " /dev/zero");
        project.row("A", "any", "checking", "clean.sh", "# The end.", "exit 1");

        project.matrix("run");

        assertThat(project.verdicts()).containsExactly("A " + verdict);
    }

    @Test
    void theControlIsRebuiltAsTheMutantIs() throws IOException {
        project.write("built", "");
        Files.setLastModifiedTime(project.root().resolve("clean.sh"), FileTime.fromMillis(10_000));
        Files.setLastModifiedTime(project.root().resolve("built"), FileTime.fromMillis(20_000));
        project.beforeEachTest("[ clean.sh -nt built ] && echo a live file was removed && exit 1");
        project.harmlessRow("A");

        project.matrix("run");

        assertThat(project.verdicts()).containsExactly("A unconfirmed");
    }

    @Test
    void textThatAPassingRunPrintsTooDoesNotCountAndIsNotRecorded() throws Exception {
        project.beforeEachTest("echo checking live files");
        project.row("A", "keeps_live", "checking live files", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").out()).contains("wrong-reason", "The passing run prints the text too");

        project.commit();
        project.edit("clean.sh", "live*", "never");
        var record = project.matrix("record", "B", "--test=keeps_live", "--edit=e", "--fails-with=checking live");
        assertThat(record.exit()).isEqualTo(1);
        assertThat(record.out()).contains("Not recorded", "The passing run prints the text too");
    }

    @Test
    void textThatIsOnlyQuotedDoesNotCountAndIsNotRecorded() throws Exception {
        project.write("check.py", "assert keeps(), 'it was lost'\n");
        project.edit("checks.sh", "echo \"a live file was removed, in $PWD\"", "echo check.py:1; cat check.py");
        project.row("A", "keeps_live", "it was lost", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").out()).contains("wrong-reason", "only in source code");

        project.commit();
        project.edit("clean.sh", "live*", "never");
        assertThat(project.matrix("record", "B", "--test=keeps_live", "--edit=e", "--fails-with=it was lost")
                        .out())
                .contains("Not recorded", "only in source code");
    }

    @Test
    void anAccentMatchesHoweverItIsComposed() throws IOException {
        project.edit("checks.sh", "a live file", "a café");
        project.row("A", "keeps_live", "a cafe\u0301 was", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aSurvivorSaysWhenItsFileWasNeverLoaded() throws IOException {
        project.write("unused.sh", "one\n");
        project.row("A", "keeps_live", "x", "unused.sh", "one", "two");
        project.harmlessRow("B");
        Path probe = project.root().resolve("unused.sh");
        Files.setAttribute(probe, "lastAccessTime", FileTime.fromMillis(0));
        Files.readString(probe);
        boolean canTell = !Files.getAttribute(probe, "lastAccessTime").equals(FileTime.fromMillis(0));

        project.matrix("run");

        assertThat(project.results().get("A").message().contains("never loaded"))
                .isEqualTo(canTell);
        assertThat(project.results().get("B").message()).isEqualTo("The test passed with the patch");
    }
}
