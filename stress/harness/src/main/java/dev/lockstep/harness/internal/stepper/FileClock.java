package dev.lockstep.harness.internal.stepper;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** Notices a program that can tell a file's age with no clock, by comparing its time with that of one just written. */
final class FileClock {
    private static final Set<Op> STAMPS = EnumSet.of(Op.CREATE, Op.MKDIR, Op.SYMLINK, Op.WRITE, Op.TRUNCATE);

    private final Set<String> stamped = new HashSet<>();
    private boolean readOwn;
    private boolean readAnother;

    void took(Operation operation) {
        boolean renamesOne = !operation.target().isEmpty() && stamped.contains(operation.path());
        if (renamesOne) {
            stamped.add(operation.target());
        } else if (STAMPS.contains(operation.op()) || operation.has(Operation.Flag.TRUNCATE)) {
            stamped.add(operation.path());
        }
    }

    /** Returns whether the program now has both times. */
    boolean readTimeOf(String path) {
        readOwn |= stamped.contains(path);
        readAnother |= !stamped.contains(path);
        return readOwn && readAnother;
    }
}
