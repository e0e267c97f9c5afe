package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Timestamps;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Prints a prune's report.
 *
 * @param noun what was pruned, in the singular
 * @param relation the words before the cutoff
 */
record ReportPrinter(Terminal terminal, String noun, String relation) {

    /** Returns the exit code. */
    int print(PruneReport report, boolean json) throws IOException {
        report.warnings().forEach(terminal::warn);
        if (json) {
            terminal.json(Json.object(
                    "cutoff", Timestamps.format(report.cutoff()),
                    "dryRun", report.dryRun(),
                    "failed", asJson(report.failed()),
                    "kept", asJson(report.kept()),
                    "removed", asJson(report.removed())));
        } else {
            printText(report);
        }
        return report.failed().isEmpty() ? 0 : SessionsCommand.FAILED;
    }

    private static Iterable<Map<String, Object>> asJson(List<Entry> entries) {
        // Lazy, so that a large report never holds a map for every session.
        return () -> entries.stream()
                .map(entry -> Json.object(
                        "bytes", entry.bytes(),
                        "kind", entry.kind(),
                        "reason", entry.reason(),
                        "sessionId", entry.sessionId(),
                        "title", entry.title(),
                        "updatedAt", entry.updatedAt()))
                .iterator();
    }

    private void printText(PruneReport report) {
        String cutoff = relation + " " + Timestamps.format(report.cutoff());
        List<Entry> removed = report.removed();
        if (removed.isEmpty()) {
            terminal.line("No " + noun + "s to remove (" + cutoff + ").");
        }
        String verb = report.dryRun() ? "Would remove " : "Removed ";
        long bytes = removed.stream().mapToLong(Entry::bytes).sum();
        section(verb + count(removed.size(), noun) + " " + cutoff + " (" + size(bytes) + "):", removed, Entry::title);
        section("Kept " + report.kept().size() + " old enough to remove:", report.kept(), Entry::reason);
        printFailures(report);
        if (report.dryRun()) {
            terminal.line("Dry run: nothing was removed.");
        }
    }

    void printFailures(PruneReport report) {
        String failure = report.dryRun() ? "Could not check " : "Could not remove ";
        section(failure + report.failed().size() + ":", report.failed(), Entry::reason);
    }

    private void section(String heading, List<Entry> entries, Function<Entry, String> lastColumn) {
        if (!entries.isEmpty()) {
            terminal.line(heading);
        }
        for (Entry entry : entries) {
            terminal.line("  " + row(entry.sessionId(), entry.updatedAt(), lastColumn.apply(entry)));
        }
    }

    static String row(String id, String updatedAt, String text) {
        Instant time = Timestamps.parse(updatedAt);
        String day = time == null
                ? "(no date) "
                : LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
        return (id + "  " + day + "  " + text).stripTrailing();
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        long tenths = Math.round(bytes * 10.0 / (1L << (10 * power)));
        return tenths / 10 + "." + tenths % 10 + " " + "KMGTPE".charAt(power - 1) + "B";
    }
}
