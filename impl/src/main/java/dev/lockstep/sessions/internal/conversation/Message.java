package dev.lockstep.sessions.internal.conversation;

import dev.lockstep.sessions.Event;
import dev.lockstep.sessions.internal.disk.Keys;
import java.util.Optional;

/** Something that was said: a message, or the summary that stands for several. */
public record Message(String role, String text) {

    /** Returns nothing for an event that has no words, such as a checkpoint. */
    public static Optional<Message> in(Event event) {
        String role = Keys.text(event.payload(), "role");
        Message message = switch (event.type()) {
            case "message" -> new Message(role.isEmpty() ? "message" : role, Keys.text(event.payload(), "content"));
            case "session_compaction" -> new Message("summary", Keys.text(event.payload(), "summary"));
            default -> new Message(role, "");
        };
        return message.text.isBlank() ? Optional.empty() : Optional.of(message);
    }
}
