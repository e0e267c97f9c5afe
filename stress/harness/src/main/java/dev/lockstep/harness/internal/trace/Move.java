package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;

/** What happens to a task when it is chosen. */
public sealed interface Move {
    Move STEP = new Proceed();
    Move KILL = new Kill();

    /** Its pending step runs. */
    record Proceed() implements Move {}

    /** It is killed before its pending step. */
    record Kill() implements Move {
        @Override
        public String toString() {
            return "kill";
        }
    }

    /** Its pending step fails. */
    record Fail(IoError error) implements Move {
        @Override
        public String toString() {
            return error.name();
        }
    }

    /** A schedule that a search makes has one fault at most. */
    static boolean isFault(Move move) {
        return !(move instanceof Proceed);
    }
}
