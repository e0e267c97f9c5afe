package dev.lockstep.harness.internal.ptrace;

/**
 * What a {@link Resident} tells its tracer. It writes one byte for the kind, and then the body, to its standard
 * <em>input</em>, which no program does. The tracer takes the call, and for a "no" makes it fail. Where there is an answer,
 * the same thread then reads it from its standard <em>output</em>.
 */
public enum Mail {
    /** The job is over. It is "no" if that has left files open, which the tracer has then taken away. */
    VACATES,
    /** Waits for the next job. */
    READY,
    /** The resident can take no further job. */
    SPENT,
    /** Waits for the label of a thread. The body is the line at which the last one asked for stands. */
    SOURCE,
    /** The body is the tag of the thread that the sender is about to start. */
    STARTS,
    /** A library's shutdown hook waits for the end of the process. */
    PUT_OFF_A_HOOK,
    NOTE,
    GAP,
    /** Is a step, whose label is the body. */
    PAUSE,
    /** The body says whether the sender's tries of {@code flock} stand, from now on, for calls that wait. */
    WOULD_WAIT,
    /** Waits until something has happened in another thread. It is "no" once nothing can. */
    LINGERS,
    /** Is the exit step. The body is the outcome. */
    ENDS,
    /** The process is about to exit, with the code in the body. */
    HALTS
}
