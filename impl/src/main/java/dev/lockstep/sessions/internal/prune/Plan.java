package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.Mounts;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Tree;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the candidates. The plan holds no lock when it is done, so removal checks each one again. */
record Plan(FileLocks locks, Ancestry ancestry, Ledger ledger) {

    /** Returns the candidates in removal order, and reports the old sessions that stay. */
    List<Snapshot> candidates(List<Snapshot> sessions, Instant cutoff) {
        List<Snapshot> old = new ArrayList<>();
        Map<SessionDirectory, String> reasons = new HashMap<>();
        for (Snapshot session : sessions) {
            Instant updatedAt = session.updatedAt();
            boolean recent = updatedAt != null && !updatedAt.isBefore(cutoff);
            String reason = recent ? null : reasonToKeep(session);
            if (!recent) {
                old.add(session);
                reasons.put(session.directory(), reason);
            }
            if (recent || reason != null) {
                ancestry.keepAncestorsOf(session);
            }
        }
        Mounts mounts = Mounts.now();
        List<Snapshot> candidates = new ArrayList<>();
        for (Snapshot session : ancestry.inRemovalOrder(old)) {
            String reason = reasons.get(session.directory());
            if (reason == null && ancestry.isNeeded(session)) {
                reason = ancestry.whyNeeded(session);
                if (!reason.equals(Reasons.PARENT_OF_KEPT)) {
                    // A possible parent brings ancestors that the first pass has not marked.
                    ancestry.keepAncestorsOf(session);
                }
            }
            if (reason == null) {
                candidates.add(session);
            } else {
                ledger.kept(session.entry(Tree.bytesUnder(session.directory().path(), mounts), reason));
            }
        }
        return candidates;
    }

    private @Nullable String reasonToKeep(Snapshot session) {
        String damage = session.damage();
        if (damage != null) {
            return Reasons.malformed(damage);
        }
        if (session.updatedAt() == null) {
            return Reasons.UNDATED;
        }
        try (Claim lease = Claim.ifPresent(locks, session.directory().lease(), LockKind.LEASE)) {
            return lease.isBusy() ? Reasons.OPEN : null;
        } catch (IOException e) {
            return Reasons.uncheckable(e);
        }
    }
}
