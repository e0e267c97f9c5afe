package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
        project.killedRow("A");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run Z9              | no row Z9
            run --jobs=0        | --jobs
            run --shard=3/2     | not a shard
            run --since=nowhere | not a revision
            run --fast          | --fast
            record ../x --test=t --edit=e | not an id
            record A --test=t --edit=e    | --force
            """)
    void badUsageIsRefused(String arguments, String cause) {
        assertRefused(project.matrix(arguments.split(" ")), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fault-matrix.toml | build =       | biuld =        | command.biuld is not a setting
            fault-matrix.toml | [command]     | [command       | not valid TOML
            fault-matrix.toml | "sh -n clean.sh" | 7           | must be a string
            mutations/A.patch | Fails-with:   | Fails:         | line 3
            mutations/A.patch | a live file was removed | ''   | Fails-with: line is missing or empty
            mutations/A.patch | -1,7          | -1,8           | shorter than
            mutations/A.patch | -1,7 +1,7     | -1,6 +1,6      | not part of a hunk
            mutations/A.patch | /clean.sh     | /../clean.sh   | outside the project
            mutations/A.patch | a/clean.sh    | /tmp/clean.sh  | outside the project
            mutations/A.patch | /clean.sh     | /.git/config   | outside the project
            mutations/A.patch | /clean.sh     | /up/clean.sh   | symbolic link
            """)
    void aBadFileIsRefusedAndTheReportSaysWhy(String file, String from, String to, String cause) throws IOException {
        Files.createSymbolicLink(project.root().resolve("up"), Files.createDirectory(directory.resolve("elsewhere")));
        project.edit(file, from, to);

        assertRefused(project.matrix("run"), cause);
        assertThat(project.read("target/reports/fault-matrix.json")).contains(cause);
    }

    @Test
    void reportsThatCannotBeWrittenAreRefusedBeforeAnyTestRuns() throws IOException {
        project.beforeEachTest("touch '" + directory.resolve("ran") + "'");

        assertRefused(
                project.matrix("run", "--out=" + project.root().resolve("clean.sh/reports")),
                "cannot write the reports");
        assertThat(directory.resolve("ran")).doesNotExist();
    }

    @Test
    void noRowsIsAnError() throws IOException {
        Files.delete(project.root().resolve("mutations/A.patch"));

        assertRefused(project.matrix("run"), "no rows");
        assertRefused(project.matrix("check"), "no rows");
    }

    private static void assertRefused(Project.Result result, String cause) {
        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(cause);
    }
}
