package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows of a Java project share a JVM, and must not share their fates. */
@Tag("stress")
class JavaIsolationTest {
    private static final String SOURCE = "src/main/java/Till.java";

    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = new Project(directory.resolve("shop"));
        // Each new JVM starts sooner without a second engine.
        project.write(
                "classpath.txt",
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .filter(entry -> entry.matches(".*(junit|opentest4j).*"))
                        .collect(Collectors.joining("\n")));
        project.write("fault-matrix.toml", "[java]\nclasspath-file = 'classpath.txt'\n");
        project.write("../beside", "");
        project.write(SOURCE, """
                class Till {
                    // A comment.
                    static boolean open() throws Exception { return true; }
                }
                """);
        project.write("src/test/java/TillTest.java", """
                import static org.junit.jupiter.api.Assertions.*;
                import org.junit.jupiter.api.*;
                class TillTest {
                    @Test void tidy() throws Exception {
                        assertTrue(Till.open() && !new java.io.File("left").exists()
                                && !java.util.Locale.getDefault().getLanguage().equals("tr")
                                && java.security.Security.getProperty("left") == null, "untidy");
                    }
                    @Test void needsItsNeighbour() throws Exception {
                        assertTrue(Till.open() && new java.io.File("../beside").exists(), "untidy");
                    }
                    @Test void besideItsTest() {
                        assertEquals(getClass().getProtectionDomain().getCodeSource(), Till.class.getProtectionDomain().getCodeSource(), "untidy");
                    }
                    @Test void loadsNothing() {}
                }
                """);
    }

    @Test
    void sourceThatAChildsTracebackQuotesDoesNotCount() throws IOException {
        String traceback = "  File \\\"c.py\\\", line 2\\n    assert kept, 'untidy'\\nNameError: kept";
        String failure = "throw new Exception(\"child said:\\n" + traceback + "\");";
        project.row("A", "TillTest#tidy", "untidy", SOURCE, "return true;", failure);
        project.row("B", "TillTest#tidy", "NameError", SOURCE, "return true;", failure);

        project.matrix("run");

        assertThat(project.verdicts()).containsExactly("A wrong-reason", "B killed");
    }

    @Test
    void whatAMutantLeavesBehindKillsNoOtherRow() throws IOException {
        List<String> leftovers = List.of(
                "new java.io.File(\"left\").createNewFile();",
                "java.util.Locale.setDefault(new java.util.Locale(\"tr\"));",
                "java.security.Security.setProperty(\"left\", \"\");");
        for (int at = 0; at < leftovers.size(); at++) {
            project.row("A" + at + "a", "TillTest#tidy", "untidy", SOURCE, "return", leftovers.get(at) + " return");
            harmless("A" + at + "b", "tidy");
        }
        harmless("B", "loadsNothing");
        Map<Path, String> before = project.files();

        project.matrix("run", "--jobs=1");

        assertThat(project.verdicts())
                .containsExactly(
                        "A0a killed",
                        "A0b survived",
                        "A1a killed",
                        "A1b survived",
                        "A2a killed",
                        "A2b survived",
                        "B survived");
        assertThat(project.results().get("A0b").message()).doesNotContain("never loaded");
        assertThat(project.files()).isEqualTo(before);
    }

    @Test
    void theControlsClassesLieAsTheMutantsDo() throws IOException {
        harmless("A", "besideItsTest");

        project.matrix("run", "--jobs=1");

        assertThat(project.verdicts()).containsExactly("A unconfirmed");
    }

    @Test
    void aTestThatNeedsMoreThanTheCopyHoldsRunsInTheProject() throws IOException {
        project.row("A", "TillTest#needsItsNeighbour", "untidy", SOURCE, "true", "false");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aRowRunsInTheModuleThatItPatchesAndNoOtherIsTouched() throws IOException {
        project.edit("fault-matrix.toml", "[java]", "[[java]]\nsources = 'no/such'\nresources = []\n[[java]]");
        project.row("A", "TillTest#tidy", "untidy", SOURCE, "true", "false");

        assertThat(project.matrix("run").exit()).isZero();
    }

    @Test
    void aDeletedTestKillsNothingFromItsOldClassFile() throws Exception {
        project.row("A", "TillTest#tidy", "untidy", SOURCE, "true", "false");
        String root = project.root() + "/";
        String test = "src/test/java/TillTest.java";
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-d",
                                root + "target/test-classes",
                                root + SOURCE,
                                root + test))
                .isZero();
        Files.delete(project.root().resolve(test));

        assertThat(project.matrix("run").out()).contains("TillTest#tidy does not exist", "old class file");
    }

    private void harmless(String id, String test) throws IOException {
        project.row(id, "TillTest#" + test, "untidy", SOURCE, "A comment", "The comment");
    }
}
