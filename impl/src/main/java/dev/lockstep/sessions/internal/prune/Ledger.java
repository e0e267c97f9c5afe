package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Collects a report while a prune runs. */
public final class Ledger {
    private final List<Entry> removed = new ArrayList<>();
    private final List<Entry> kept = new ArrayList<>();
    private final List<Entry> failed = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    public void removed(Entry entry) {
        removed.add(entry);
    }

    public void kept(Entry entry) {
        kept.add(entry);
    }

    public void failed(Entry entry) {
        failed.add(entry);
    }

    /** Records a failure on something that has a name and no readable metadata. */
    public void failed(String name, String cause) {
        failed(new Entry(name, "", "", "", 0, cause));
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    public PruneReport report(Instant cutoff, PruneMode mode) {
        return new PruneReport(cutoff, mode == PruneMode.DRY_RUN, removed, kept, failed, warnings);
    }
}
