package dev.lockstep.matrix.internal.trial;

/** What a run of a test shares with other runs. */
public enum Isolation {
    /** In a JVM that has run other tests, and perhaps beside them. */
    SHARED,
    /** With no other test running, and in a new JVM. */
    ALONE,
    /** Alone, and in the project itself, for a Java test that needs more than the copy holds. */
    IN_PLACE
}
