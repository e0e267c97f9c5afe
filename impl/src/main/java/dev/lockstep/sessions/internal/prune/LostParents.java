package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.Timestamps;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Sessions that stay and no longer say who their parent is. It can be any session that is not younger. */
final class LostParents {
    /** Covers a clock that was set back between the parent and the child. */
    private static final Duration MARGIN = Duration.ofDays(1);

    // Whatever could be the parent of an older one could be the parent of the youngest.
    private @Nullable String youngest;
    private Instant latestParent = Instant.MIN;

    void add(Snapshot session) {
        Instant made = session.directory().timeInId();
        Instant latest = made == null ? Instant.MAX : made.plus(MARGIN);
        if (latest.isAfter(latestParent)) {
            latestParent = latest;
            youngest = session.id();
        }
    }

    /** Returns null if the session cannot be the parent of any. */
    @Nullable
    String reasonToKeep(Snapshot session) {
        if (youngest == null) {
            return null;
        }
        Instant made = Timestamps.parse(session.createdAtText());
        return made != null && made.isAfter(latestParent) ? null : Reasons.possibleParent(youngest);
    }
}
