package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.Program;
import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.SessionStore;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An actor that prunes what is older than a month before {@link StoreFiles#NOW}.
 *
 * @param later how long after that time it runs
 */
public record Prune(PruneMode mode, int batch, Duration later) implements Program<Prune.Report> {
    public static final String OPEN = "open in another Zero process";
    public static final String PARENT_OF_KEPT = "parent of a session that is kept";
    public static final String UPDATED = "updated while pruning";

    public static final Prune REAL = new Prune(PruneMode.REMOVE, 100, Duration.ZERO);
    public static final Prune DRY = new Prune(PruneMode.DRY_RUN, 100, Duration.ZERO);
    /** Runs when every directory that a test made is more than a day old. */
    public static final Prune MUCH_LATER = new Prune(PruneMode.REMOVE, 100, Duration.ofDays(365 * 500));

    /** The report, in a form that can leave the actor's JVM. Its text holds every field of every entry. */
    public record Report(List<String> removed, Map<String, String> kept, Map<String, String> failed, String text)
            implements Serializable {}

    public Prune inBatchesOf(int size) {
        return new Prune(mode, size, later);
    }

    @Override
    public Report run(Context context) throws IOException {
        if (mode == PruneMode.DRY_RUN) {
            context.note(Guarantees.DRY_RUN);
        }
        var store = new SessionStore(
                Guarantees.store(context.root()),
                Clock.offset(StoreFiles.CLOCK, later),
                new SteppedLocks(context, batch));
        PruneReport report = store.prune(StoreFiles.MONTH.plus(later), mode);
        report.kept().forEach(entry -> context.note(Guarantees.REPORTED_KEPT + entry.sessionId()));
        String removed = report.dryRun() ? Guarantees.REPORTED_KEPT : Guarantees.REPORTED_REMOVED;
        report.removed().forEach(entry -> context.note(removed + entry.sessionId()));
        return summary(report);
    }

    public static Report summary(PruneReport report) {
        return new Report(
                report.removed().stream().map(PruneReport.Entry::sessionId).toList(),
                reasons(report.kept()),
                reasons(report.failed()),
                "removed " + report.removed() + ", kept " + report.kept() + ", failed " + report.failed());
    }

    private static Map<String, String> reasons(List<PruneReport.Entry> entries) {
        return entries.stream().collect(Collectors.toMap(PruneReport.Entry::sessionId, PruneReport.Entry::reason));
    }
}
