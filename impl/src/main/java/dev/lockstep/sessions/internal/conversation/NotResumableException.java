package dev.lockstep.sessions.internal.conversation;

import dev.lockstep.sessions.Session;
import java.io.IOException;

/** The session belongs to an agent's own work, and a person cannot continue it. */
public final class NotResumableException extends IOException {
    NotResumableException(Session session) {
        super("zero session " + session.id() + " is a " + session.kind()
                + " session; only plain sessions and forks can be resumed");
    }
}
