package dev.lockstep.harness.internal.cli;

/** Ends the command with one line. It is an {@code Error} because the explorer takes a check's exception for a finding. */
final class Abort extends Error {
    private Abort(String line) {
        super(line, null, false, false);
    }

    static Abort unusable(String line) {
        return new Abort(line);
    }
}
