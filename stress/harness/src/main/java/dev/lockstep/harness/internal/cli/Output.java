package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.GuardResult;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.explore.Bound;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.results.GuardTable;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.harness.internal.trace.Clash;
import dev.lockstep.harness.internal.trace.Excerpt;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.internal.Terminal;
import dev.lockstep.report.RaceResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A result as the command prints it. The commands are those that were raced. */
record Output(Summary summary, Verdict verdict, String commands) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cntrl}&&[^\\n\\t]]");

    /** The command replays a schedule. */
    String text(String command, int width) {
        List<Finding> findings = findings();
        RecordedTrace replayed = summary.replayed();
        if (findings.isEmpty()) {
            return Terminal.plain(
                    replayed != null
                            ? Excerpt.draw(replayed, "--json", width) + "\n" + replayed()
                            : Wording.pass(summary)
                                    + Wording.advice(summary, bound -> "--preemptions " + bound, "a longer --time")
                                            .map(line -> "\n" + line)
                                            .orElse("")
                                    + GuardTable.text(summary, schedule -> command + " --schedule '" + schedule + "'"));
        }
        List<String> parts = new ArrayList<>();
        for (Finding finding : findings) {
            String replay = finding.kind() == Finding.Kind.NONDETERMINISM
                    ? ""
                    : "\nReplay: " + command + " --schedule '" + finding.schedule() + "'";
            parts.add((findings.size() > 1 ? "== Finding " + (parts.size() + 1) + " of " + findings.size() + "\n" : "")
                    + (finding.message() + "\n\n" + Excerpt.draw(finding.trace(), "--json", width) + replay)
                            .stripTrailing());
        }
        if (summary.plan().triage().keepsGoing() && !summary.gaps().isEmpty()) {
            parts.add("There may be more: " + String.join("; ", Wording.gaps(summary)));
        }
        return Terminal.plain(String.join("\n\n", parts));
    }

    private List<Finding> findings() {
        return Stream.concat(Wording.finding(summary).stream(), summary.further().stream())
                .toList();
    }

    private String replayed() {
        return summary.gaps().stream()
                .filter(gap -> gap.kind() != Gap.Kind.ONE_SCHEDULE)
                .map(gap -> "\n  " + Wording.of(gap))
                .collect(Collectors.joining("", summary.plan().name() + ": no finding in this schedule", ""));
    }

    RaceResult result() {
        List<RaceResult> each = eachResult();
        return resultOf(summary.plan().name(), Wording.finding(summary), each.subList(1, each.size()));
    }

    /** One for each finding, or one for a search with none. */
    List<RaceResult> eachResult() {
        List<RaceResult> results =
                new ArrayList<>(List.of(resultOf(summary.plan().name(), Wording.finding(summary), List.of())));
        summary.further()
                .forEach(finding -> results.add(resultOf(
                        summary.plan().name() + " (finding " + (results.size() + 1) + ")",
                        Optional.of(finding),
                        List.of())));
        return results;
    }

    private RaceResult resultOf(String name, Optional<Finding> finding, List<RaceResult> further) {
        Optional<RecordedTrace> trace =
                finding.map(found -> (RecordedTrace) found.trace()).or(() -> Optional.ofNullable(summary.replayed()));
        return new RaceResult(
                name,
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
                trace.map(Trace::schedule).orElse(""),
                trace.map(Reports::steps).orElse(List.of()),
                trace.map(recorded -> recorded.account().clash())
                        .map(Clash::sentence)
                        .orElse(""),
                summary.finishedPreemptions() < 0 ? "" : Wording.preemptions(summary.finishedPreemptions()),
                further,
                summary.plan().search().shard().label(),
                searchDigest(),
                summary.bounds().stream()
                        .filter(Bound.Part.class::isInstance)
                        .map(part -> Long.toHexString(((Bound.Part) part).digest()))
                        .collect(Collectors.joining()),
                GuardTable.results(summary).stream().map(Output::guard).toList());
    }

    private static RaceResult.Guard guard(GuardResult guard) {
        return new RaceResult.Guard(
                guard.guard(),
                guard.verdict() == GuardResult.Verdict.UNDECIDED ? null : guard.verdict() == GuardResult.Verdict.CAUGHT,
                guard.finding().map(Finding::message).orElse(""),
                guard.finding().map(Finding::schedule).orElse(""),
                guard.reason());
    }

    private String searchDigest() {
        Plan plan = summary.plan();
        Plan.Search search = plan.search();
        Object options = List.of(
                search.preemptions(),
                search.dialect().stall(),
                search.dialect().powerLoss(),
                plan.faults(),
                plan.triage().known(),
                new TreeSet<>(plan.staying()));
        return search.shard().count() == 1
                ? ""
                : UUID.nameUUIDFromBytes((commands + options).getBytes(StandardCharsets.UTF_8))
                        .toString();
    }

    /** A control character would be spelt out on its way to the terminal, so printf makes it. */
    static String shellWord(String text) {
        return text.matches("[\\w./][\\w./-]*")
                ? text
                : "'"
                        + CONTROL.matcher(text.replace("'", "'\\''"))
                                .replaceAll(found -> Matcher.quoteReplacement("'\"$(printf '\\%03o')\"'"
                                        .formatted((int) found.group().charAt(0))))
                        + "'";
    }
}
