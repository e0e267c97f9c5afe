package dev.lockstep.sessions;

import java.time.Instant;
import java.util.List;

/**
 * What a prune did, or in a dry run would do. Recent sessions are in none of the lists.
 *
 * @param cutoff sessions last updated before this were old enough
 * @param dryRun whether the disk was left as it was
 * @param removed what is gone, in the order it went
 * @param kept what stays whole, each with its reason
 * @param failed what could not be checked or removed, each with the cause
 * @param warnings remarks on things in the root that are not sessions
 */
public record PruneReport(
        Instant cutoff,
        boolean dryRun,
        List<Entry> removed,
        List<Entry> kept,
        List<Entry> failed,
        List<String> warnings) {
    /** Copies the lists. */
    public PruneReport {
        removed = List.copyOf(removed);
        kept = List.copyOf(kept);
        failed = List.copyOf(failed);
        warnings = List.copyOf(warnings);
    }

    /**
     * One session. Text that is not known is empty.
     *
     * @param sessionId the directory's name
     * @param title as stored, control characters included
     * @param kind as stored
     * @param updatedAt as stored
     * @param bytes the size of its files
     * @param reason why it was kept or failed; empty if it was removed
     */
    public record Entry(String sessionId, String title, String kind, String updatedAt, long bytes, String reason) {}
}
