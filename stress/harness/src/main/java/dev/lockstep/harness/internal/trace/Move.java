package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;

/** What happens to a task when it is chosen. */
public sealed interface Move {
    Move STEP = new Proceed();
    Move KILL = new Kill(false);
    Move EARLY_KILL = new Kill(true);
    Move FULL_DISK = new Fail(IoError.ENOSPC, true);
    Move STALL = new Stall(Long.MAX_VALUE);
    Move RETRY = new Retry();

    /** Its pending step runs. */
    record Proceed() implements Move {}

    /** It is killed before its pending step, and if early, before what it has printed or noted since its last. */
    record Kill(boolean early) implements Move {
        @Override
        public String toString() {
            return early ? "kill-early" : "kill";
        }
    }

    /** Its pending step fails, and if the error lasts, so does every later write of its actor. */
    record Fail(IoError error, boolean lasts) implements Move {
        public Fail(IoError error) {
            this(error, false);
        }

        @Override
        public String toString() {
            return lasts ? "full" : error.name();
        }
    }

    /** All actors are held up for so long, or as long as the bound allows, and then its pending step runs. */
    record Stall(long millis) implements Move {
        @Override
        public String toString() {
            return equals(STALL) ? "stall" : "stall=" + Schedule.spell(millis);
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
