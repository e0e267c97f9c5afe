package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneListener;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.Turn;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** One run of prune: survey, plan, then removal in batches. */
public final class Pruner {
    /** Bounds the open files, and the time for which others are refused. */
    private static final int MAX_BATCH = 4096;
    /** Each removal pays for listing this many entries again, so the looks for late children take linear time. */
    private static final int ENTRIES_LISTED_PER_REMOVAL = 32;

    private static final int MIN_REMOVALS_PER_LOOK = 4;

    private final Path root;
    private final FileLocks locks;
    private final PruneMode mode;
    private final PruneListener listener;
    private final Survey survey;
    private final Ledger ledger = new Ledger();

    public Pruner(Path root, FileLocks locks, PruneMode mode, PruneListener listener) {
        this.root = root;
        this.locks = locks;
        this.mode = mode;
        this.listener = listener;
        this.survey = new Survey(root);
    }

    public PruneReport prune(Instant now, Duration olderThan) throws IOException {
        Instant cutoff = now.minus(olderThan).truncatedTo(ChronoUnit.SECONDS);
        if (!Folders.exists(root.toAbsolutePath())) {
            ledger.warn("there is no store at " + root);
            return ledger.report(cutoff, mode);
        }
        // A dry run takes its turn too: its probes would look like open sessions to another prune.
        return Turn.take(locks, root, listener::waiting, () -> pruneInTurn(now, cutoff));
    }

    private PruneReport pruneInTurn(Instant now, Instant cutoff) throws IOException {
        Survey.Findings found = survey.look(listener);
        found.warnings().forEach(ledger::warn);
        if (!listener.isCancelled() && everyParentIsKnown(found)) {
            Ancestry ancestry = new Ancestry(found.sessions());
            found.linked().forEach(ancestry::keepAncestorsOf);
            List<Snapshot> candidates = new Plan(locks, ancestry, ledger).candidates(found.sessions(), cutoff);
            found.bare().forEach(new Leftovers(locks, mode, ledger, now, found.showAStore())::tidy);
            removeInBatches(candidates, ancestry);
        }
        return ledger.report(cutoff, mode);
    }

    private void removeInBatches(List<Snapshot> candidates, Ancestry ancestry) {
        int size = Math.min(MAX_BATCH, locks.capacity());
        for (int start = 0; start < candidates.size(); start += size) {
            int end = Math.min(start + size, candidates.size());
            try (Batch batch = new Batch(locks, mode, survey, ancestry, ledger)) {
                candidates.subList(start, end).forEach(batch::add);
                int done = end - batch.members().size();
                int nextLook = done;
                for (Batch.Member member : batch.members()) {
                    if (listener.isCancelled()) {
                        return;
                    }
                    // The first look finds each child that took a lease. Zero's calling sessions take none.
                    if (done == nextLook) {
                        if (!keepParentsOfLateChildren(ancestry)) {
                            return;
                        }
                        nextLook += Math.max(MIN_REMOVALS_PER_LOOK, survey.size() / ENTRIES_LISTED_PER_REMOVAL);
                    }
                    batch.settle(member);
                    listener.decided(++done, candidates.size());
                }
            }
        }
    }

    /** Returns false if there could be a late child that cannot be seen. */
    private boolean keepParentsOfLateChildren(Ancestry ancestry) {
        try {
            Survey.Findings late = survey.look(new PruneListener() {});
            late.sessions().forEach(ancestry::keepAncestorsOf);
            return everyParentIsKnown(late);
        } catch (IOException e) {
            ledger.failed(".", Causes.describe(e) + "; prune stopped, because new sessions cannot be seen");
            return false;
        }
    }

    private boolean everyParentIsKnown(Survey.Findings found) {
        found.unreadable()
                .forEach((id, cause) -> ledger.failed(id, cause + "; prune stopped, because its parent is unknown"));
        return found.unreadable().isEmpty();
    }
}
