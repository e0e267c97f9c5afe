package dev.lockstep.matrix.internal.rows;

/** A patch does not fit exactly one place in today's source. */
public final class StaleException extends Exception {
    StaleException(String message) {
        super(message);
    }
}
