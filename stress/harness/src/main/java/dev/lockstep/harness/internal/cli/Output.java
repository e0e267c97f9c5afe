package dev.lockstep.harness.internal.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.Trace;
import java.util.Locale;
import java.util.regex.Pattern;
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
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\n\t]]");

    /** Keeps what a check or an actor printed from driving the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("\uFFFD");
    }

    String text() {
        Finding finding = result.finding().orElse(null);
        if (finding == null) {
            return printable(
                    trace == null
                            ? result.toString()
                            : Excerpt.draw(trace) + "\n" + race.name() + ": no finding in this schedule");
        }
        String replay = finding.kind() == Finding.Kind.NONDETERMINISM
                ? ""
                : "\nReplay: lockstep replay " + shellWord(race.name()) + " --schedule '" + finding.schedule() + "'";
        return printable((finding.message() + "\n\n" + Excerpt.draw(finding.trace()) + replay).stripTrailing());
    }

    String json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("name", race.name());
        race.file.actors().keySet().forEach(json.putArray("actors")::add);
        json.put("verdict", word(verdict))
                .put("schedules", result.schedules())
                .put("exhausted", result.exhausted())
                .put("seconds", result.elapsed().toMillis() / 1000.0)
                .put("bound", result.bound());
        result.gaps().forEach(json.putArray("gaps")::add);
        json.put("kind", result.finding().map(finding -> word(finding.kind())).orElse(""))
                .put("finding", result.finding().map(Finding::message).orElse(""))
                .put("schedule", trace == null ? "" : trace.schedule());
        ArrayNode steps = json.putArray("steps");
        if (trace != null) {
            for (Step step : trace.steps()) {
                steps.addObject()
                        .put("actor", step.actor())
                        .put("text", step.text())
                        .put("result", step.result());
            }
        }
        return json.toPrettyString();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String shellWord(String text) {
        return text.matches("[\\w./][\\w./-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
