package dev.lockstep.internal;

/** Something that the user has to put right. The message is one line that names the cause. */
public final class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
