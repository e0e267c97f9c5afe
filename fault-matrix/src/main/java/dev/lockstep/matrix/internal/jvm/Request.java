package dev.lockstep.matrix.internal.jvm;

import java.io.Serializable;
import java.util.List;

/** Asks a runner for one thing on these class directories, and to write the outcome to the file {@code reply}. */
record Request(Kind kind, String test, List<String> classes, String reply, boolean endProcesses)
        implements Serializable {
    enum Kind {
        RUN,
        /** Runs on the classes that the last such request loaded, if they are the same, as a build's tests do. */
        RUN_NEXT,
        /** Names the tests, one on each line. */
        LIST
    }
}
