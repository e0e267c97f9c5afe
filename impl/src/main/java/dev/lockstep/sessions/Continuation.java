package dev.lockstep.sessions;

import java.util.List;

/**
 * A session that this store now holds, with its whole history.
 *
 * @param session the metadata, read under the lease
 * @param history the rehydrated events, or the raw ones if a compaction could not be applied
 * @param warnings what a person should be told about the history
 */
public record Continuation(Session session, List<Event> history, List<String> warnings) {
    /** Copies the lists. */
    public Continuation {
        history = List.copyOf(history);
        warnings = List.copyOf(warnings);
    }
}
