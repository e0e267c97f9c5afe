package dev.lockstep.matrix.internal.judge;

/** The project fails without any patch, so a failure with one would prove nothing. */
public final class BaselineException extends RuntimeException {
    public BaselineException(String message) {
        super(message);
    }
}
