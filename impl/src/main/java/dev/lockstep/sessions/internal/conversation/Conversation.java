package dev.lockstep.sessions.internal.conversation;

import dev.lockstep.sessions.Continuation;
import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.NewSession;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;

/** A session that a front end has open, and records a person's messages in. */
public final class Conversation {
    private static final int TITLE_LENGTH = 80;

    private final SessionStore store;
    private final String id;
    private boolean awaitsTitle;

    private Conversation(SessionStore store, String id, boolean awaitsTitle) {
        this.store = store;
        this.id = id;
        this.awaitsTitle = awaitsTitle;
    }

    /** Creates a session, which takes its title from its first message. */
    public static Conversation start(SessionStore store, String directory) throws IOException {
        Session session = store.create(NewSession.untitled().with("cwd", directory));
        return new Conversation(store, session.id(), true);
    }

    /** Goes on with a session that the store holds already. If nothing was said in it yet, it still needs a title. */
    public static Conversation in(SessionStore store, Continuation held) {
        Session session = held.session();
        boolean silent = held.warnings().isEmpty()
                && held.history().stream().allMatch(event -> Message.in(event).isEmpty());
        return new Conversation(store, session.id(), silent && session.title().isBlank());
    }

    /** Picks a session by its metadata. That holds nothing: only {@link SessionStore#continueSession} does. */
    public static Session pick(SessionStore store, String id) throws IOException {
        Session session = store.get(id);
        if (!session.isResumable()) {
            throw new NotResumableException(session);
        }
        return session;
    }

    /** Returns the start of a message's first line. */
    public static String titleOf(String message) {
        String line = message.strip().lines().findFirst().orElse("");
        int length = Math.min(TITLE_LENGTH, line.codePointCount(0, line.length()));
        return line.substring(0, line.offsetByCodePoints(0, length)).strip();
    }

    public String id() {
        return id;
    }

    /** Appends a person's message, which is on disk when this returns. */
    public Event record(String text) throws IOException {
        if (text.isBlank()) {
            throw new IllegalArgumentException("the message is empty");
        }
        // The title goes first, so that its failure cannot make a recorded message look lost.
        if (awaitsTitle && store.get(id).title().isBlank()) {
            store.rename(id, titleOf(text));
        }
        awaitsTitle = false;
        return store.append(id, "message", Json.object("content", text, "role", "user"));
    }
}
