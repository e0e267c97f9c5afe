package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
    private static final String GUARD = "  case $name in live*) echo keep; return ;; esac\n";

    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = Project.inShell(directory);
        project.write("clean.sh", "# One.\n# Two.\n" + project.read("clean.sh") + "# Three.\n");
        project.killedRow("A");
    }

    @Test
    void codeThatMovedStillAppliesAndRefreshUpdatesItsLines() throws IOException {
        project.edit("clean.sh", "# One.\n", "# One.\n# More.\n");

        assertThat(project.matrix("check").exit()).isZero();
        assertThat(project.matrix("refresh").out()).contains("refreshed A");
        assertThat(project.read("mutations/A.patch")).contains("@@ -4,7 +4,7 @@");
        assertThat(project.matrix("refresh").out()).contains("0 refreshed, 1 unchanged");
    }

    @Test
    void refreshRepairsARowWhoseContextChanged() throws Exception {
        project.edit("clean.sh", "name=$1", "name=${1}");
        assertThat(project.matrix("check").exit()).isEqualTo(1);

        assertThat(project.matrix("refresh").exit()).isZero();

        assertThat(project.matrix("run").exit()).isZero();
        assertThat(project.sh("git apply --check mutations/A.patch")).isZero();
    }

    @Test
    void aPatchThatFitsTwoPlacesIsStaleEvenIfOneIsOnItsLine() throws IOException {
        String row = project.read("mutations/A.patch");
        project.write("clean.sh", project.read("clean.sh").repeat(2));

        assertThat(project.matrix("check").out()).contains("stale A", "fits 2 places");
        assertThat(project.matrix("refresh").exit()).isEqualTo(1);
        assertThat(project.read("mutations/A.patch")).isEqualTo(row);
    }

    @Test
    void refreshDoesNotMoveARowToTheSameLineInOtherCode() throws IOException {
        project.write("clean.sh", project.read("clean.sh").replace(GUARD, "") + "other() {\n" + GUARD + "}\n");

        var refresh = project.matrix("refresh");

        assertThat(refresh.exit()).isEqualTo(1);
        assertThat(refresh.out()).contains("cannot refresh A");
    }

    @Test
    void recordTurnsTheWorkingEditIntoARowThatIsKilled() throws Exception {
        project.commit();
        project.edit("clean.sh", GUARD, "");

        var record = project.matrix("record", "B", "--test=keeps_live", "--edit=No guard");

        assertThat(record.exit()).as(record.toString()).isZero();
        assertThat(project.read("mutations/B.patch"))
                .startsWith(
                        "Edit: No guard\nTest: keeps_live\nFails-with: a live file was removed, in\n\n--- a/clean.sh");
        assertThat(project.sh("git apply -R mutations/B.patch && git diff --quiet"))
                .isZero();
        assertThat(project.matrix("run", "B").exit()).isZero();
    }

    @Test
    void recordWritesNothingUnlessTheEditIsWhatFailsTheTest() throws Exception {
        project.commit();
        assertThat(project.matrix("record", "B", "--test=keeps_live", "--edit=e")
                        .err())
                .contains("nothing to record");
        project.edit("clean.sh", GUARD, "");

        assertThat(project.matrix("record", "B", "--test=removes_old", "--edit=e")
                        .exit())
                .isEqualTo(1);
        assertThat(project.matrix("record", "B", "--test=misspelt", "--edit=e").exit())
                .isEqualTo(3);
        assertThat(project.root().resolve("mutations/B.patch")).doesNotExist();
    }

    @Test
    void sinceRunsTheRowsWhosePatchSourceOrTestChanged() throws Exception {
        project.write(".gitignore", "target\n");
        project.commit();
        project.write("README", "News.\n");
        assertThat(since()).isEmpty();

        project.killedRow("B");
        assertThat(since()).containsExactly("B");

        for (String file : List.of("clean.sh", "checks.sh", "fault-matrix.toml")) {
            String before = project.read(file);
            project.write(file, before + "# Changed.\n");
            assertThat(since()).as(file).containsExactly("A", "B");
            project.write(file, before);
        }
    }

    private Set<String> since() throws IOException {
        assertThat(project.matrix("run", "--since=HEAD").exit()).isZero();
        return project.results().keySet();
    }
}
