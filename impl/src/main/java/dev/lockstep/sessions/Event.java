package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One line of a session's log.
 *
 * @param fields every field of the line, known to this library or not
 */
public record Event(Map<String, Object> fields) {
    /** Copies the fields. */
    public Event {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    static Event of(String sessionId, long sequence, String type, String createdAt, Map<String, ?> payload) {
        if (type.isBlank()) {
            throw new IllegalArgumentException("an event needs a type");
        }
        return new Event(Json.object(
                        "id",
                        "",
                        "sessionId",
                        "",
                        "sequence",
                        0,
                        "type",
                        type,
                        "createdAt",
                        createdAt,
                        "payload",
                        payload))
                .placedIn(sessionId, sequence, createdAt);
    }

    Event placedIn(String sessionId, long sequence, String createdAt) {
        Map<String, Object> copy = new LinkedHashMap<>(fields);
        Keys.put(copy, "id", sessionId + ":" + sequence);
        Keys.put(copy, "sessionId", sessionId);
        Keys.put(copy, "sequence", sequence);
        Keys.put(copy, "createdAt", createdAt);
        return new Event(copy);
    }

    /** Returns the session's id, a colon and the sequence. */
    public String id() {
        return Keys.text(fields, "id");
    }

    /** Returns the event's place in the log, from 1. */
    public long sequence() {
        return Keys.number(fields, "sequence");
    }

    /** Returns the type, such as {@code message}. */
    public String type() {
        return Keys.text(fields, "type");
    }

    /** Returns whether this records a provider's bill, which a fork leaves out. */
    boolean isUsage() {
        return type().equals("provider_usage");
    }

    /** Returns the payload, or an empty map if it is not a JSON object. */
    public Map<String, Object> payload() {
        Map<String, Object> payload = Json.asObject(Keys.get(fields, "payload"));
        return payload == null ? Map.of() : Collections.unmodifiableMap(payload);
    }
}
