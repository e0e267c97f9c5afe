package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.trace.Reports;
import dev.lockstep.internal.Terminal;
import dev.lockstep.report.RaceResult;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A result as the command prints it.
 *
 * @param trace of the finding, or of a replay that passed
 */
record Output(
        Race race,
        ExplorationResult result,
        Verdict verdict,
        @Nullable Trace trace) {
    String text() {
        Finding finding = result.finding().orElse(null);
        if (finding == null) {
            return Terminal.plain(
                    trace == null
                            ? result.toString()
                            : Excerpt.draw(trace) + "\n" + race.name() + ": no finding in this schedule");
        }
        String replay = finding.kind() == Finding.Kind.NONDETERMINISM
                ? ""
                : "\nReplay: lockstep replay " + shellWord(race.name()) + " --schedule '" + finding.schedule() + "'";
        return Terminal.plain((finding.message() + "\n\n" + Excerpt.draw(finding.trace()) + replay).stripTrailing());
    }

    String json() {
        return new RaceResult(
                        race.name(),
                        List.copyOf(race.file.actors().keySet()),
                        word(verdict),
                        result.schedules(),
                        result.exhausted(),
                        result.elapsed().toMillis() / 1000.0,
                        result.bound(),
                        result.gaps(),
                        result.finding().map(finding -> word(finding.kind())).orElse(""),
                        result.finding().map(Finding::message).orElse(""),
                        trace == null ? "" : trace.schedule(),
                        trace == null ? List.of() : Reports.steps(trace))
                .toJson();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String shellWord(String text) {
        return text.matches("[\\w./][\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
