package dev.lockstep.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.lockstep.internal.Terminal;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Renders index.html. The template gets plain maps and lists, and escapes every value. */
final class Page {
    private Page() {}

    /** The verdict is a pass if there are parts, all of them passed and none is undecided. */
    static Path write(Path directory, Results results, List<Part> parts) throws IOException {
        return write(directory, results, parts, false);
    }

    /** No test expects these findings, so all that can be undecided is a search that stopped short. */
    static Path writeJudged(Path directory, Results results) throws IOException {
        return write(directory, results, results.judgedParts(), true);
    }

    private static Path write(Path directory, Results results, List<Part> parts, boolean judged) throws IOException {
        boolean passed = !parts.isEmpty() && parts.stream().allMatch(Part::passed);
        Map<String, Object> view = new HashMap<>();
        if (passed && parts.stream().anyMatch(Part::undecided)) {
            view.putAll(Map.of("tone", "note", "verdict", judged ? "No verdict" : "Findings to review"));
        } else {
            view.putAll(Map.of(
                    "tone", tone(passed), "verdict", parts.isEmpty() ? "No results" : passed ? "Passed" : "Failed"));
        }
        view.put("parts", parts.stream().map(part -> part(part, judged)).toList());
        results.matrix()
                .filter(matrix -> !matrix.rows().isEmpty())
                .ifPresent(matrix -> view.put(
                        "matrix",
                        Map.of(
                                "rows",
                                matrix.rows().stream()
                                        .sorted(Comparator.comparing(RowResult::killed))
                                        .map(Page::row)
                                        .toList())));
        results.mutants()
                .filter(proposed -> !proposed.mutants().isEmpty())
                .ifPresent(proposed -> view.put(
                        "mutants",
                        Map.of(
                                "rows",
                                proposed.mutants().stream()
                                        .sorted(Comparator.comparing(MutantsResult::isExplained)
                                                .thenComparing(RowResult::verdict))
                                        .map(Page::mutant)
                                        .toList())));
        results.explorations()
                .ifPresent(all -> view.put(
                        "explorations",
                        Map.of("rows", all.stream().map(Page::exploration).toList())));
        results.jcstress()
                .ifPresent(all -> view.put(
                        "jcstress",
                        Map.of("tests", all.stream().map(Page::jcstress).toList())));
        if (!results.timelines().isEmpty()) {
            view.put(
                    "timelines",
                    Map.of(
                            "each",
                            results.timelines().stream()
                                    .sorted(Comparator.comparing((Timeline each) ->
                                                    each.failure().isEmpty())
                                            .thenComparing(results::isFinding))
                                    .map(timeline -> Lanes.of(timeline, !judged && results.isFinding(timeline)))
                                    .toList()));
        }
        var html = new StringWriter();
        new DefaultMustacheFactory(
                        name -> new InputStreamReader(requireNonNull(Page.class.getResourceAsStream(name)), UTF_8))
                .compile("page.mustache")
                .execute(html, view);
        return Files.write(
                Files.createDirectories(directory).resolve("index.html"),
                Terminal.plain(html.toString()).getBytes(UTF_8));
    }

    private static Map<String, Object> part(Part part, boolean judged) {
        boolean review = part.passed() && part.undecided();
        return Map.of(
                "name", part.name(),
                "tone", review ? "note" : tone(part.passed()),
                "status", review ? (judged ? "partial" : "review") : part.passed() ? "passed" : "failed",
                "summary", part.summary(),
                "problems", part.problems().stream().map(Page::detail).toList(),
                "notes", part.notes().stream().map(Page::detail).toList());
    }

    /** The first line is always shown, and the rest on a click. */
    private static Map<String, String> detail(String text) {
        String[] lines = Terminal.plain(text).split("\n", 2);
        return Map.of("first", lines[0], "rest", lines.length > 1 ? lines[1].strip() : "");
    }

    private static Map<String, Object> row(RowResult row) {
        Map<String, Object> view = new HashMap<>(Map.of(
                "id", row.id(),
                "edit", row.edit(),
                "test", row.test(),
                "shortTest", row.test().replaceFirst("^[\\w.]+\\.(?=[\\w$]+#)", ""),
                "status", row.verdict(),
                "message", Terminal.plain(row.message()),
                "advice", detail(row.advice()),
                "failsWith", row.failsWith(),
                "modelled", row.modelled()));
        view.put("tone", row.verdict().equals("not-run") ? "note" : tone(row.killed()));
        view.put("open", !row.killed() && !row.message().isEmpty());
        view.put(
                "diff",
                Terminal.plain(row.diff())
                        .lines()
                        .map(line -> Map.of("line", line, "style", style(line)))
                        .toList());
        return view;
    }

    private static Map<String, Object> mutant(RowResult mutant) {
        Map<String, Object> view = row(mutant);
        if (!mutant.killed() && MutantsResult.isExplained(mutant)) {
            view.putAll(Map.of("tone", "note", "open", false));
        }
        return view;
    }

    private static String style(String line) {
        if (line.matches("(?s)(--- [a/\"]|\\+\\+\\+ |@@|diff |index ).*")) {
            return "meta";
        }
        return line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same";
    }

    private static Map<String, Object> exploration(SearchResult each) {
        return Map.of(
                "name",
                each.name(),
                "actors",
                String.join(", ", each.actors()),
                "schedules",
                String.format(Locale.ROOT, "%,d", each.schedules()),
                "seconds",
                String.format(Locale.ROOT, "%.1f", each.seconds()),
                "tone",
                each.exhausted() ? "good" : "note",
                "status",
                each.exhausted() ? "exhausted" : "not exhausted",
                "bound",
                each.bound(),
                "gaps",
                each.gaps().stream()
                        .map(gap -> Map.of("kind", gap.kind(), "text", gap.text()))
                        .toList(),
                "finding",
                each.finding());
    }

    private static Map<String, Object> jcstress(JcstressResult test) {
        return Map.of(
                "name", test.name(),
                "description", test.description(),
                "tone", tone(test.good()),
                "status", test.status(),
                "outcomes",
                        test.outcomes().stream()
                                .map(seen -> Map.of(
                                        "outcome", seen.outcome(),
                                        "expect",
                                                seen.expect()
                                                        .toLowerCase(Locale.ROOT)
                                                        .replace("_", ", "),
                                        "samples", String.format(Locale.ROOT, "%,d", seen.samples()),
                                        "meaning", seen.description(),
                                        "style", seen.broken() ? "broken" : seen.samples() == 0 ? "unseen" : "seen"))
                                .toList());
    }

    private static String tone(boolean passed) {
        return passed ? "good" : "bad";
    }
}
