package dev.lockstep.harness.internal.trace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.internal.driver.Operation;

/** What the harness does to a step instead of letting it run. */
public enum Fault {
    KILL,
    EIO,
    ENOSPC,
    EACCES,
    EMFILE;

    public static Fault of(IoError error) {
        return valueOf(error.name());
    }

    public IoError error() {
        return IoError.valueOf(name());
    }

    public boolean fits(Operation operation) {
        return this == KILL || operation.canFailWith(error());
    }

    @Override
    public String toString() {
        return this == KILL ? "kill" : name();
    }
}
