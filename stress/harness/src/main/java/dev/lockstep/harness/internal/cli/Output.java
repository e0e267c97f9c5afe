package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.harness.internal.trace.Excerpt;
import dev.lockstep.internal.Terminal;
import dev.lockstep.report.RaceResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A result as the command prints it. */
record Output(Summary summary, Verdict verdict) {
    String text() {
        String name = summary.plan().name();
        Finding finding = Wording.finding(summary).orElse(null);
        if (finding == null) {
            return Terminal.plain(trace().map(trace -> Excerpt.draw(trace, "--json") + "\n" + replayed())
                    .orElse(Wording.pass(summary)));
        }
        String replay = finding.kind() == Finding.Kind.NONDETERMINISM
                ? ""
                : "\nReplay: lockstep replay " + shellWord(name) + " --schedule '" + finding.schedule() + "'";
        return Terminal.plain(
                (finding.message() + "\n\n" + Excerpt.draw(finding.trace(), "--json") + replay).stripTrailing());
    }

    private String replayed() {
        return summary.gaps().stream()
                .filter(gap -> gap.kind() != Gap.Kind.ONE_SCHEDULE)
                .map(gap -> "\n  " + Wording.of(gap))
                .collect(Collectors.joining("", summary.plan().name() + ": no finding in this schedule", ""));
    }

    String json() {
        Optional<Finding> finding = Wording.finding(summary);
        return new RaceResult(
                        summary.plan().name(),
                        summary.plan().actorNames(),
                        Wording.key(verdict),
                        summary.schedules(),
                        summary.exhausted(),
                        summary.elapsed().toMillis() / 1000.0,
                        Wording.bound(summary),
                        Wording.gaps(summary),
                        summary.endings(),
                        finding.map(found -> Wording.key(found.kind())).orElse(""),
                        finding.map(Finding::message).orElse(""),
                        trace().map(Trace::schedule).orElse(""),
                        trace().map(Reports::steps).orElse(List.of()))
                .toJson();
    }

    /** Of the finding, or of a replay that passed. */
    private Optional<Trace> trace() {
        return Optional.ofNullable(summary.finding())
                .map(Finding::trace)
                .or(() -> Optional.ofNullable(summary.replayed()));
    }

    private static String shellWord(String text) {
        return text.matches("[\\w./][\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
