package dev.lockstep.sessions;

import java.io.IOException;

/** The store lists no session with that id. */
public final class NoSuchSessionException extends IOException {
    NoSuchSessionException(String id) {
        super("zero session not found: " + id);
    }
}
