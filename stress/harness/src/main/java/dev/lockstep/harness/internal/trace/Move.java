package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;

/** What happens to a task when it is chosen. */
public sealed interface Move {
    Move STEP = new Proceed();
    Move KILL = new Kill();
    Move STALL = new Stall();
    Move RETRY = new Retry();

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

    /** All actors are held up for as long as the stall allows, and then its pending step runs. */
    record Stall() implements Move {
        @Override
        public String toString() {
            return "stall";
        }
    }

    /** It goes on with its retry loop for as long as the stall lets the others be held up. */
    record Retry() implements Move {
        @Override
        public String toString() {
            return "retry";
        }
    }

    /** A schedule that a search makes has one fault at most. */
    static boolean isFault(Move move) {
        return move instanceof Kill || move instanceof Fail;
    }
}
