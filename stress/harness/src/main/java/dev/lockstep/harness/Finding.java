package dev.lockstep.harness;

import dev.lockstep.harness.internal.trace.Excerpt;

/**
 * What went wrong in one schedule.
 *
 * @param kind what sort of thing it is
 * @param message what was wrong, with the text of the assertion that failed
 * @param trace the steps that led there
 */
public record Finding(Kind kind, String message, Trace trace) {
    /** The sorts of finding. */
    public enum Kind {
        /** An invariant failed, or an actor threw something that no invariant looked at. */
        VIOLATION,
        /** Every actor that has not ended waits for a lock. */
        DEADLOCK,
        /** An actor's process died or hung. */
        CRASH,
        /** An actor behaved differently when the same steps were replayed, so the search proves nothing. */
        NONDETERMINISM,
        /** A schedule passed the step limit, as a retry loop without a bound does. */
        ENDLESS,
        /** A given schedule does not fit the code. */
        MISFIT
    }

    /** Returns the schedule that replays the finding. */
    public String schedule() {
        return trace.schedule();
    }

    /** Returns the message and the trace. Of a long trace it keeps the steps that can explain a race. */
    @Override
    public String toString() {
        return message + "\n\n" + Excerpt.draw(trace, "the finding's trace()", Excerpt.USUAL_WIDTH);
    }
}
