package dev.lockstep.sessions;

import java.io.IOException;

/** The last compaction event cannot be applied. The raw log is still whole. */
public final class BadCompactionException extends IOException {
    BadCompactionException(Event compaction, String reason) {
        super("compaction event " + compaction.id() + " " + reason);
    }
}
