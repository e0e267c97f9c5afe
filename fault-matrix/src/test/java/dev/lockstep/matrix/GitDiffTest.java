package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What git really writes is applied as git would, or refused. */
class GitDiffTest {
    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws Exception {
        project = new Project(directory);
        project.write("f", "one\n");
        project.write("src/f", "one\n");
        project.write("src/g", "one\n");
        project.write("empty", "");
        project.write("void", "");
        project.commit();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rm empty",
                "rm void",
                "touch added",
                "ln -s f link",
                "chmod +x src/f",
                "echo : >run; chmod +x run"
            })
    void whatIsNoEditOfTextIsRefusedEvenBesideOne(String change) throws Exception {
        String diff = diffOf("echo two >f; " + change, "");

        assertThatThrownBy(() -> row(diff)).hasMessageContaining("not supported");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-c diff.noprefix=true", "-c diff.mnemonicPrefix=true"})
    void theRightFileIsPatchedWhateverThePrefix(String setting) throws Exception {
        String diff = diffOf("echo two >src/f; echo new >src/h; rm src/g", setting);

        assertThat(row(diff).apply(project.root()))
                .extracting(FileEdit::path)
                .containsExactly("src/f", "src/g", "src/h");
    }

    @Test
    void withoutGitsOwnLineAPathThatCouldMeanTwoFilesIsRefused() {
        String diff = "--- src/%1$s\n+++ src/%1$s\n@@ -1 +1 @@\n-one\n+two\n";

        assertThat(row(diff.formatted("g")).patches().get(0).path()).isEqualTo("src/g");
        assertThatThrownBy(() -> row(diff.formatted("f"))).hasMessageContaining("could also mean f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"é\\\"", "\\303\\251\\\""})
    void anAccentInAQuotedNameSurvivesEitherSpelling(String name) {
        String diff = "--- \"a/%1$s\"\n+++ \"b/%1$s\"\n@@ -1 +1 @@\n-one\n+two\n".formatted(name);

        if ("UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
            assertThat(row(diff).patches().get(0).path()).isEqualTo("é\"");
        } else {
            assertThatThrownBy(() -> row(diff)).hasMessageContainingAll("a/é\"", "UTF-8 locale");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1970-01-01 00:00:00.000000000 +0000", "1969-12-31 19:00:00.000000000 -0500"})
    void aFileThatDiffDatesAtTheEpochIsAbsent(String epoch) throws Exception {
        String diff = """
                --- a/f\t2024-05-01 10:00:00.000000000 +0000
                +++ b/f\t%1$s
                @@ -1 +0,0 @@
                -one
                --- a/h\t%1$s
                +++ b/h\t2024-05-01 10:00:00.000000000 +0000
                @@ -0,0 +1 @@
                +new
                --- a/src/g\t%1$s
                +++ b/src/g\t%1$s
                @@ -1 +1 @@
                -one
                +two
                """.formatted(epoch);

        assertThat(row(diff).apply(project.root()))
                .containsExactly(
                        new FileEdit("f", "one\n", null),
                        new FileEdit("h", null, "new\n"),
                        new FileEdit("src/g", "one\n", "two\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rm empty", "touch added"})
    void anEmptyFileIsNotLostBeforeAPlainDiff(String change) throws Exception {
        String diff = diffOf(change, "") + "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-one\n+two\n";

        assertThatThrownBy(() -> row(diff)).hasMessageContaining("not supported");
    }

    private String diffOf(String change, String setting) throws Exception {
        assertThat(project.sh(change + "; git add -A; git " + setting
                        + " diff --cached --no-renames >.git/row; git reset -q --hard"))
                .isZero();
        return project.read(".git/row");
    }

    private Row row(String diff) {
        return Row.parse(Path.of("A.patch"), Row.format("e", "t", "f", diff), project.root());
    }
}
