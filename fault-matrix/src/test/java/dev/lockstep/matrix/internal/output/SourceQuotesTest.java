package dev.lockstep.matrix.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceQuotesTest {
    @TempDir
    Path project;

    @BeforeEach
    void writeASource() throws IOException {
        Files.writeString(
                Files.createDirectory(project.resolve("deep")).resolve("t.src"),
                "check(kept,\n    'a pin was swept')\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  File \"elsewhere.py\", line 4, in test\n    check(kept, 'a pin was swept')\nNameError: entri",
                ">       check(kept,\n            'a pin was swept')\nE       NameError: entri\n\nt.src:1: NameError",
                "___ test ___\nmessage = 'a pin was swept'\nE       NameError: entri",
                "    > 1 | check(kept,\n      2 |     'a pin was swept')\n      at test (deep/t.src:1:7)",
                "error[E0425]: no entri\n9 |     ...ert!(entri, \"a pin was swept\");\n  |             ^^^^^ not found",
                "help: a similar name exists\n  |\n3 -  check(entri, 'a pin was swept');\n3 +  check(entry, 'a pin was swept');",
                "ERROR: test_a (t.T.test_a)\nFails if a pin was swept.\n----------\nNameError: entri",
                "AssertionError: b'Traceback:\\n  File \"c.py\", line 2\\n    f(\"\\\\n\", \"a pin was swept\")\\nNameError'",
                "-   File \"c.py\", line 2, in f\n-     check(kept,\n-         'a pin was swept')\n- NameError: entri",
                "09:59 child:   File \"c.py\", line 2\n10:00 child:     check(kept, 'a pin was swept')",
                "stderr was \"c.js:2\\ncheck(entri, 'a pin was swept')\\n      ^\\n\\nReferenceError\"",
                "t.sh: line 3: `check (kept 'a pin was swept''"
            })
    void aQuoteIsRemoved(String output) throws IOException {
        assertThat(SourceQuotes.removeFrom(output, project)).doesNotContain("a pin was swept");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  File \"t.src\", line 1, in test\n    check(kept,\nAssertionError: a pin was swept",
                "___ test ___\nE       AssertionError: a pin was swept\nt.src:1: AssertionError",
                "b'  File \"c.py\", line 2\\n    check(kept)\\nAssertionError: a pin was swept\\n'",
                "-   File \"c.py\", line 2, in f\n-     check(kept)\n- AssertionError: a pin was swept",
                "FAIL: test_a (t.T.test_a)\n----------\nAssertionError: a pin was swept\n----------",
                "    t.src:2: a pin was swept",
                "+ 'a pin is kept'\n- 'a pin was swept'\n         ^"
            })
    void aMessageStays(String output) throws IOException {
        assertThat(SourceQuotes.removeFrom(output, project)).contains("a pin was swept");
    }
}
