package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mutant that the test command cannot even build shows nothing about the test. */
class BrokenMutantTest {
    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = Project.inShell(directory);
        project.write("fault-matrix.toml", "[command]\ntest = 'sh checks.sh {test}'\n");
    }

    @Test
    void aSyntaxErrorIsNotRecorded() throws Exception {
        project.commit();
        project.edit("clean.sh", "esac", "");

        var record = project.matrix("record", "A", "--test=keeps_live", "--edit=e");

        assertThat(record.exit()).isEqualTo(1);
        assertThat(record.out()).contains("Not recorded", "does not compile");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error[E0425]: no value `lost`\nerror: could not compile `c` (lib test) due to 1 previous error",
                "./c.go:3:9: undefined: lost\nFAIL\texample/c [build failed]",
                "[ERROR] COMPILATION ERROR : \n[ERROR] C.java:[3,9] cannot find symbol lost",
                "Execution failed for task ':app:compileJava'.\nlost",
                "  File \"/p/clean.sh\", line 2\n    x = = 1\n        ^\nSyntaxError: lost",
                "E     File \"/p/clean.sh\", line 2\nE       x\nE   IndentationError: lost",
                "# /p/clean.sh:1\n# x = = 1\n#     ^\n# SyntaxError: lost",
                "./clean.sh: line 4: syntax error near unexpected token `lost'"
            })
    void aBuildErrorKillsNothing(String output) throws IOException {
        assertThat(verdictOf(output)).isEqualTo("wrong-reason");
        assertThat(project.results().get("A").message()).startsWith("The code does not compile");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error: could not compile `sample`\nlost\ntest result: FAILED. 0 passed; 1 failed",
                "  File \"/p/clean.sh\", line 2, in parse\n    parse(text)\nSyntaxError: lost",
                "  File \"/p/generated.py\", line 2\n    x = = 1\n        ^\nSyntaxError: lost",
                "/p/clean.sh:1\nthrow new SyntaxError(why)\n^\n\nSyntaxError: lost"
            })
    void aTestMayFailOverSomethingElseThatDoesNotBuild(String output) throws IOException {
        assertThat(verdictOf(output)).isEqualTo("killed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  error: 'lost'\n  name: 'SyntaxError'\n  stack: |-\n    wrapSafe (node:internal/modules/cjs/loader:1:1)",
                "  SyntaxError [Error]: lost\n      at compileSourceTextModule (node:internal/modules/esm/utils:1:1)"
            })
    void norDoesAModuleThatNodeCannotParseInsideATest(String output) throws IOException {
        project.write("cache.js", "one\n");
        project.write("failing", output + "\n");
        project.write("checks.sh", "if grep -q two cache.js; then cat failing; exit 1; fi\n");
        project.row("A", "any", "lost", "cache.js", "one", "two");

        assertThat(project.matrix("run").out()).contains("wrong-reason", "does not compile");
    }

    private String verdictOf(String output) throws IOException {
        project.write("failing", output + "\n");
        project.write("checks.sh", "if grep -q never clean.sh; then cat failing; exit 1; fi\n");
        project.row("A", "any", "lost", "clean.sh", "live*", "never");
        project.matrix("run");
        return project.results().get("A").verdict();
    }
}
