package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runners show what a test printed only if it fails, although the passing test prints it too. */
class HeldOutputTest {
    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = Project.inShell(directory);
        project.write("fault-matrix.toml", "[command]\ntest = 'sh checks.sh {test}'\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[ \"$RUST_TEST_NOCAPTURE\" = 1 ]", "echo \"$PYTEST_ADDOPTS\" | grep -q -e -rfEP"})
    void aRunnerIsAskedForThePassingTestsOutput(String asked) throws IOException {
        project.write("checks.sh", """
                grep -q never clean.sh && echo checking && exit 1
                if %s; then echo checking; fi
                """.formatted(asked));
        project.row("A", "any", "checking", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").out()).contains("wrong-reason", "The passing run prints the text too");
    }

    @Test
    void goIsAskedToo() throws IOException {
        project.write("go.mod", "");
        project.write("fault-matrix.toml", "[command]\ntest = 'echo \"$GOFLAGS\"; ! grep -q never clean.sh'\n");
        project.row("A", "any", "-test.v", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").out()).contains("The passing run prints the text too");
    }

    static Stream<String> heldBack() {
        return Stream.of("""
                ____ test_a ____
                ---- Captured stdout call ----
                checking
                ____ test_b ____
                E   AssertionError: it was lost
                """, """
                F
                Stdout:
                checking

                ==========
                AssertionError: it was lost

                Stdout:
                checking

                ----------
                Ran 1 test in 0.001s
                """);
    }

    @ParameterizedTest
    @MethodSource("heldBack")
    void whatOnlyAFailureWouldShowDoesNotCount(String failure) throws IOException {
        runnerPrints("1 passed\n", failure);
        project.row("A", "any", "checking", "clean.sh", "live*", "never");
        project.row("B", "any", "it was lost", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").out()).contains("hides when a test passes");
        assertThat(project.verdicts()).containsExactly("A wrong-reason", "B killed");
    }

    @Test
    void capturedOutputCountsIfThePassingRunShowsItsOwn() throws IOException {
        runnerPrints("==== PASSES ====\n", "---- Captured stdout call ----\nit was lost\n");
        project.row("A", "any", "it was lost", "clean.sh", "live*", "never");

        assertThat(project.matrix("run").exit()).isZero();
    }

    private void runnerPrints(String passing, String failing) throws IOException {
        project.write("passing", passing);
        project.write("failing", failing);
        project.write("checks.sh", "grep -q never clean.sh && cat failing && exit 1\ncat passing\n");
    }
}
