package dev.lockstep.matrix.internal.judge;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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

    @Test
    void proposesNothingForASilentFailure() {
        assertThat(Proposal.of("", "")).isEmpty();
    }
}
