package dev.lockstep.sessions;

import java.io.IOException;

/** Prune holds the session, or has removed it. Never fall back to a raw read on this. */
public final class SessionRefusedException extends IOException {
    private SessionRefusedException(String message) {
        super(message);
    }

    static SessionRefusedException locked(String id) {
        return new SessionRefusedException("zero session " + id + " is locked by zero sessions prune; try again");
    }

    static SessionRefusedException removed(String id) {
        return new SessionRefusedException("zero session " + id + " was removed while it was being opened");
    }
}
