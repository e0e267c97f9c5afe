package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.explore.Summary;

/** What the command concludes, and its exit code. */
enum Verdict {
    PASSED(0),
    FAILED(1),
    UNUSABLE(2),
    INCONCLUSIVE(3);

    final int exitCode;

    Verdict(int exitCode) {
        this.exitCode = exitCode;
    }

    /** @param complete whether it is a pass if nothing was found */
    static Verdict of(Summary summary, boolean complete) {
        Finding finding = summary.finding();
        if (finding == null) {
            return complete ? PASSED : INCONCLUSIVE;
        }
        return switch (finding.kind()) {
            case VIOLATION, DEADLOCK -> FAILED;
            case MISFIT -> UNUSABLE;
            case CRASH, NONDETERMINISM, ENDLESS -> INCONCLUSIVE;
        };
    }
}
