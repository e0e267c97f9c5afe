package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.Timestamps;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A session's metadata. A text field that is absent reads as the empty string.
 *
 * @param fields every field of {@code metadata.json}, known to this library or not
 */
public record Session(Map<String, Object> fields) {
    /** Copies the fields. */
    public Session {
        fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
    }

    /** Returns the id, which is also the name of the session's directory. */
    public String id() {
        return text("sessionId");
    }

    /** Returns {@code fork}, {@code child}, {@code side}, {@code spec-draft}, {@code spec-impl} or nothing. */
    public String kind() {
        return text("sessionKind");
    }

    /** Returns the title as stored, control characters included. */
    public String title() {
        return text("title");
    }

    /** Returns the id of the session that this one was made under. */
    public Optional<String> parentId() {
        return Optional.of(text("parentSessionId").strip()).filter(id -> !id.isEmpty());
    }

    /** Returns the time of the last event, if {@code updatedAt} is a date. */
    public Optional<Instant> updatedAt() {
        return Optional.ofNullable(Timestamps.parse(text("updatedAt")));
    }

    /** Returns the stored count. After a crash the log can hold more, and the log is right. */
    public long eventCount() {
        return Keys.number(fields, "eventCount");
    }

    /** Returns whether a person can continue this session: only plain sessions and forks. */
    public boolean isResumable() {
        return kind().isEmpty() || kind().equals("fork");
    }

    /** Returns any text field, such as {@code cwd}. The key matches in any letter case. */
    public String text(String key) {
        return Keys.text(fields, key);
    }
}
