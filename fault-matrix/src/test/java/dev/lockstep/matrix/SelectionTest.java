package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No row is passed over. */
class SelectionTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
    }

    @Test
    void rowsInSubfoldersAndNamedDiffAreRun() throws Exception {
        for (String id : List.of("A", "B", "C")) {
            project.killedRow(id);
        }
        project.sh(
                "cd mutations; mkdir .deep; mv B.patch .deep; mv C.patch C.DIFF; cp A.patch A.patch~; echo Rows >README");

        assertThat(project.matrix("run").exit()).isZero();
        assertThat(project.results()).containsOnlyKeys("A", "B", "C");
    }

    @ParameterizedTest
    @CsvSource({"B.patch.txt, would never run", "B, would never run", "deep/A.diff, has the same id"})
    void aRowThatCannotRunUnderItsNameIsRefused(String name, String cause) throws IOException {
        project.killedRow("A");
        project.write("mutations/" + name, project.read("mutations/A.patch"));

        assertThat(project.matrix("run").err()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a renamed test    | mv checks.sh all.sh; echo . ./all.sh >checks.sh | sed -i.bak s/keeps_live/other/ all.sh; rm *.bak
            a deleted test    | mv checks.sh all.sh; echo . ./all.sh >checks.sh | rm all.sh
            a helper          | mkdir tests; touch tests/helper.sh              | echo : >tests/helper.sh
            an ignored test   | mv checks.sh all.sh; echo . ./all.sh >checks.sh; echo all.sh >>.gitignore | :
            a build file      | touch package.json                              | echo {} >package.json
            a runner's file   | touch pytest.ini                                | echo [pytest] >pytest.ini
            a test library    | touch testlib.sh                                | echo : >testlib.sh
            a deleted link    | ln -s /dev/null quiet                           | rm quiet
            a deleted module  | git init -q sub; git -C sub -c user.name=t -c user.email=t@example.invalid commit -qm t --allow-empty | rm -rf sub
            an ignored row    | echo mutations >>.gitignore                     | :
            an ignored source | echo clean.sh >>.gitignore                      | :
            a linked row      | mv mutations rows; ln -s rows mutations         | echo >>rows/A.patch
            a row outside     | mv mutations ..; ln -s ../mutations .           | :
            a submodule       | git init -q sub; git -C sub -c user.name=t -c user.email=t@example.invalid commit -qm t --allow-empty | touch sub/new; git -C sub add new
            """)
    void sinceRunsARowThatMayHaveChanged(String what, String before, String change) throws Exception {
        project.killedRow("A");
        project.write(".gitignore", "target\n");
        assertThat(project.sh(before)).isZero();
        project.commit();
        assertThat(project.sh(change)).isZero();

        assertThat(project.matrix("run", "--since=HEAD").out()).as(what).contains("leaves out 0 of 1 rows");
    }

    @Test
    void aLinkToRowsThatAreNotThereIsRefused() throws Exception {
        project.killedRow("A");
        project.sh("ln -s nobody@host.1 'mutations/.#A.patch'");
        assertThat(project.matrix("check").exit()).isZero();

        project.sh("ln -s ../../gone mutations/shared");
        assertThat(project.matrix("check").err()).contains("shared", "leads nowhere");
    }

    @ParameterizedTest
    @CsvSource({"tests/base.js, A B", "tests/words.txt, A B C", "tests/other.js, C"})
    void sinceRunsTheTestsThatAChangedFileMayServe(String changed, String run) throws Exception {
        project.write("tests/base.js", "test('keeps an entry')\n");
        project.write("tests/middle.js", "require('./base')\n");
        project.write("tests/user.js", "require('./middle'); test('keeps pins')\n");
        project.write("tests/other.js", "test('sweeps')\n");
        project.write("tests/words.txt", "entry\n");
        project.row("A", "keeps an entry", "x", "clean.sh", "live*", "never");
        project.row("B", "keeps pins", "x", "clean.sh", "live*", "never");
        project.row("C", "sweeps", "x", "clean.sh", "live*", "never");
        project.commit();
        project.write(changed, project.read(changed) + "\n");

        project.matrix("run", "--since=HEAD");

        assertThat(String.join(" ", project.results().keySet())).isEqualTo(run);
    }

    @Test
    void sinceDoesNotTakeAWordInASourceForAnIgnoredTest() throws Exception {
        project.write(".gitignore", "local.js\n");
        project.write("local.js", "test('knows what to keep')\n");
        project.row("A", "knows what to keep", "x", "clean.sh", "live*", "never");
        project.commit();

        assertThat(project.matrix("run", "--since=HEAD").out()).contains("leaves out 0 of 1 rows");
    }

    @Test
    void sinceSeesARowAboveTheConfigurationAndCountsWhatItLeavesOut() throws Exception {
        project.killedRow("A");
        project.killedRow("B");
        project.edit("fault-matrix.toml", "[command]", "mutations = '../mutations'\n[command]");
        project.sh("mv mutations ..");
        new Project(directory).commit();
        project.sh("echo >>../mutations/B.patch");

        assertThat(project.matrix("run", "--since=HEAD").out()).contains("leaves out 1 of 2 rows");
        assertThat(project.results()).containsOnlyKeys("B");
    }

    @ParameterizedTest
    @CsvSource({
        "true, checks.sh",
        "true, data",
        "true, mutations/A.patch",
        "true, linked/helper.sh",
        "false, linked/helper.sh",
        "false, checks.sh",
        "false, mutations/B.patch"
    })
    void mergeRefusesShardsOfOtherSourcesOrRows(boolean inGit, String file) throws Exception {
        project.killedRow("A");
        project.killedRow("B");
        project.write("data", "");
        project.sh("mkdir ../beside; touch ../beside/helper.sh; ln -s ../beside linked");
        if (inGit) {
            project.commit();
        }
        String first = project.root().resolve("first").toString();
        String second = project.root().resolve("second").toString();
        project.matrix("run", "--shard=1/2", "--out", first);
        project.matrix("run", "--shard=2/2", "--out", second);
        assertThat(project.matrix("merge", first, second).exit()).isZero();

        project.write(file, project.read(file) + "\n");
        project.matrix("run", "--shard=2/2", "--out", second);

        var merge = project.matrix("merge", first, second);
        assertThat(merge.exit()).isEqualTo(1);
        assertThat(merge.out()).contains("different sources or rows");
    }
}
