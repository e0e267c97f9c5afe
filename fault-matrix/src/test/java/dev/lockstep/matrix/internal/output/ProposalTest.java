package dev.lockstep.matrix.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProposalTest {
    @Test
    void prefersTheRaisedErrorToTheSourceLineOfATraceback() {
        String failure = """
                FAIL: test_pinned (test_cache.T.test_pinned)
                Traceback (most recent call last):
                  File "test_cache.py", line 4, in test_pinned
                    self.assertEqual(kept, 1)
                AssertionError: 0 != 1
                """;

        assertThat(Proposal.of(failure, "OK")).isEqualTo("AssertionError: 0 != 1");
    }

    @Test
    void leavesOutPlacesTimesAndWhatAPassingRunPrintsToo() {
        String failure =
                "starting up\n--- FAIL: TestSweep (0.01s)\n    cache_test.go:12: swept a pinned entry /tmp/x81/a\n";

        assertThat(Proposal.of(failure, "starting up\nok")).isEqualTo("swept a pinned entry");
    }

    @Test
    void goesPastAFirstLineThatWouldFitAnyFailure() {
        assertThat(Proposal.of("Expecting actual:\n  []\nto contain:\n  [\"kid\"]", ""))
                .isEqualTo("Expecting actual: [] to contain: [\"kid\"]");
    }

    static Stream<String> runners() {
        return Stream.of("""
                opening the cache
                Traceback (most recent call last):
                  File "test_c.py", line 5, in test_a
                    self.fail(reason)
                AssertionError: a pin was swept
                """, """
                test_c.py F                                   [100%]
                ==================== FAILURES ====================
                _____________________ test_b _____________________
                >       assert kept, reason
                E       AssertionError: a pin was swept
                E       assert []
                """, """
                swept one entry
                --- FAIL: TestA (0.00s)
                    c_test.go:3: opening the cache
                    c_test.go:4: a pin was swept
                FAIL
                """, """
                test a ... FAILED
                ---- a stdout ----
                opening the cache
                thread 'a' (24205) panicked at src/lib.rs:1:48:
                a pin was swept
                note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
                """, """
                running 1 test
                opening the cache
                test a ... thread 'a' panicked at src/lib.rs:1:48:
                a pin was swept
                """, """
                not ok 1 - a
                  ---
                  failureType: 'testCodeFailure'
                  error: 'a pin was swept'
                  code: 'ERR_ASSERTION'
                """, """
                opening the cache
                ✖ a (3.09741ms)
                  AssertionError [ERR_ASSERTION]: a pin was swept
                      at TestContext.<anonymous> (c.test.js:2:57)
                """);
    }

    @ParameterizedTest
    @MethodSource("runners")
    void proposesTheAssertionsOwnMessage(String failure) {
        assertThat(Proposal.of(failure, "")).matches("(AssertionError: )?a pin was swept");
    }

    @Test
    void takesTheValuesOfAnAssertionThatHasNoMessage() {
        String cargo =
                "thread 'b' panicked at src/lib.rs:2:17:\nassertion `left == right` failed\n  left: 1\n right: 2\nnote: run";
        String node =
                "  error: |-\n    Expected values to be strictly equal:\n    \n    1 !== 2\n    \n  code: 'ERR_ASSERTION'";

        assertThat(Proposal.of(cargo, "")).isEqualTo("assertion `left == right` failed left: 1 right: 2");
        assertThat(Proposal.of(node, "")).isEqualTo("Expected values to be strictly equal: 1 !== 2");
    }

    @Test
    void proposesNothingForASilentFailure() {
        assertThat(Proposal.of("", "")).isEmpty();
    }
}
