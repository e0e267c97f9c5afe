package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Keys;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a caller chooses about a session that is about to be made. Each method returns a changed copy. */
public final class NewSession {
    private final Map<String, Object> fields;

    private NewSession(Map<String, Object> fields) {
        this.fields = fields;
    }

    /** Starts with no title and a generated id. */
    public static NewSession untitled() {
        return new NewSession(Map.of());
    }

    /** Starts with a title and a generated id. */
    public static NewSession titled(String title) {
        return untitled().with("title", title);
    }

    /** Chooses the id. Do not reuse the id of a session that prune may be removing. */
    public NewSession withId(String id) {
        return set("sessionId", id);
    }

    /**
     * Sets a field of the metadata, such as {@code cwd} or {@code modelId}.
     *
     * @throws IllegalArgumentException for a field that the store keeps itself
     */
    public NewSession with(String key, String value) {
        Set<String> reserved = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        reserved.addAll(
                Set.of("sessionId", "parentSessionId", "createdAt", "updatedAt", "eventCount", "lastEventType"));
        if (reserved.contains(key)) {
            throw new IllegalArgumentException("the store sets " + key + " itself");
        }
        return set(key, value);
    }

    NewSession set(String key, Object value) {
        Map<String, Object> copy = new LinkedHashMap<>(fields);
        Keys.put(copy, key, value);
        return new NewSession(copy);
    }

    /** Sets a field unless the caller has, or the value is empty. */
    NewSession orElse(String key, String value) {
        return value.isEmpty() || Keys.get(fields, key) != null ? this : set(key, value);
    }

    String text(String key) {
        return Keys.text(fields, key);
    }

    Map<String, Object> fields() {
        return fields;
    }
}
