package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.copy.Original;
import dev.lockstep.matrix.internal.copy.ProjectCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest {
    @TempDir
    Path directory;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = Project.inShell(directory);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ln -s ../outside build",
                "ln -s \"$PWD/../outside\" build",
                "mkdir build && ln -s ../../outside/kept build/kept",
                "mkdir build && ln -s ../../outside/kept build/kept && ln -s ../../outside/new build/new",
                "cd ../outside; mkdir bin; cp kept bin; chmod +x bin/kept; cd -; mkdir build; ln -s ../../outside/bin/kept build",
                "mkdir ../hop && ln -s ../outside/kept ../hop/kept && ln -s ../hop build"
            })
    void nothingIsWrittenThroughALinkToTheUsersFiles(String links) throws Exception {
        var outside = new Project(directory.resolve("outside"));
        outside.write("kept", "mine\n");
        assertThat(project.sh(links)).isZero();
        project.beforeEachTest("grep -q mine build/kept || exit 1; echo spoilt >build/kept; echo made >build/new");
        project.killedRow("A");
        Map<Path, String> before = outside.files();

        assertThat(project.matrix("run").exit()).isZero();
        assertThat(outside.files()).isEqualTo(before);
    }

    @Test
    void anInstalledProgramStillFindsItsLibraries() throws Exception {
        var installed = new Project(directory.resolve("installed"));
        installed.write("lib/part", "");
        installed.write("bin/tool", "test -e \"$(dirname \"$(readlink \"$0\")\")/../lib/part\"\n");
        assertThat(project.sh("chmod +x ../installed/bin/tool; ln -s ../installed/bin/tool ."))
                .isZero();
        project.beforeEachTest("sh ./tool || exit 1");
        project.killedRow("A");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aLinkThatCannotBeCopiedIsRefusedUntilTheUserKeepsIt() throws Exception {
        project.sh("ln -s .. up");
        project.killedRow("A");
        assertThat(project.matrix("run").err()).contains("up leads out of the project", "keep-links");

        project.edit("fault-matrix.toml", "[command]", "[command]\nkeep-links = ['up']");
        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void modesAndLinksAreKeptAndTheRowsAreLeftOut() throws Exception {
        project.sh("mkdir -m 700 keys; mkdir -m 1777 drop; ln -s ./keys/../clean.sh near; ln -s /bin/sh shell");
        project.beforeEachTest("""
                [ "$(ls -ld drop keys | cut -c1-10 | xargs)" = 'drwxrwxrwt drwx------' ] || exit 1
                [ "$(readlink near) $(readlink shell)" = './keys/../clean.sh /bin/sh' ] && [ ! -e mutations ] || exit 1""");
        project.killedRow("A");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aMutationsFolderThatHoldsTestsLosesOnlyItsRows() throws IOException {
        project.write("mutations/helper.sh", "");
        project.beforeEachTest("[ -e mutations/helper.sh ] && [ ! -e mutations/A.patch ] || exit 1");
        project.killedRow("A");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aCopyIsPutBackAsItWas() throws Exception {
        project.write("deep/gone", "here\n");
        var copy = new ProjectCopy(new Original(project.root(), Set.of(), List.of()), directory.resolve("place"));
        var copied = new Project(copy.of(project.root()));
        copy.reset();
        Map<Path, String> before = copied.files();

        for (String damage : List.of(
                "rm deep/gone", "echo gone >deep/gone", "mkdir -p a/b; touch a/b/c", "rm -r deep; touch deep")) {
            assertThat(copied.sh(damage)).isZero();
            copy.reset();
            assertThat(copied.files()).as(damage).isEqualTo(before);
        }
    }
}
