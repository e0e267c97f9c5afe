package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Finding;

/** What the command concludes, and its exit code. */
enum Verdict {
    PASSED(0),
    FAILED(1),
    UNUSABLE(2),
    INCONCLUSIVE(3);

    private static final String DID_NOT_REPEAT = "an actor or an invariant is nondeterministic.";

    final int exitCode;

    Verdict(int exitCode) {
        this.exitCode = exitCode;
    }

    static Verdict of(Finding finding) {
        return switch (finding.kind()) {
            case VIOLATION, DEADLOCK -> finding.message().endsWith(DID_NOT_REPEAT) ? INCONCLUSIVE : FAILED;
            case MISFIT -> UNUSABLE;
            case CRASH, NONDETERMINISM, ENDLESS -> INCONCLUSIVE;
        };
    }
}
