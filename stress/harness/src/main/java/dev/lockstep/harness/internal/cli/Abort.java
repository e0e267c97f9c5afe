package dev.lockstep.harness.internal.cli;

/** Ends the command with one line. It is an {@code Error} because the explorer takes a check's exception for a finding. */
final class Abort extends Error {
    final Verdict verdict;

    Abort(Verdict verdict, String line) {
        super(line, null, false, false);
        this.verdict = verdict;
    }

    static Abort unusable(String line) {
        return new Abort(Verdict.UNUSABLE, line);
    }
}
