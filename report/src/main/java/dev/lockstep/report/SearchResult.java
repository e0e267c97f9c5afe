package dev.lockstep.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One entry of exploration.json. {@code bound} and {@code finding} are empty when there is none.
 *
 * @param gaps why the search is not exhaustive, a finding aside
 */
public record SearchResult(
        String name,
        List<String> actors,
        long schedules,
        boolean exhausted,
        double seconds,
        String bound,
        String finding,
        List<Gap> gaps) {
    /** A budget that ran out, or something that no step describes. {@code kind} is a word for programs, and more kinds may come. */
    public record Gap(String kind, String text) {}

    /** The same search, as two shards ran it. */
    SearchResult plus(SearchResult other) {
        return new SearchResult(
                name,
                actors,
                schedules + other.schedules,
                exhausted && other.exhausted,
                seconds + other.seconds,
                bound.isEmpty() ? other.bound : bound,
                finding.isEmpty() ? other.finding : finding,
                Stream.concat(gaps.stream(), other.gaps.stream()).distinct().toList());
    }

    /** Whether a finding was expected is for its test to say, so it is a note here. */
    static Part part(List<SearchResult> explorations) {
        return part(explorations, false);
    }

    /** With no test to ask, a finding fails, and a search that stopped short is undecided. */
    static Part judgedPart(List<SearchResult> explorations) {
        return part(explorations, true);
    }

    private static Part part(List<SearchResult> explorations, boolean judged) {
        List<String> problems = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (SearchResult each : explorations) {
            if (judged && !each.finding().isEmpty()) {
                problems.add(each.name() + ": " + each.finding());
            } else if (each.schedules() == 0) {
                problems.add(each.name() + " ran no schedule");
            } else if (!each.finding().isEmpty()) {
                notes.add("Finding in " + each.name() + ": " + each.finding());
            } else if (!each.exhausted()) {
                notes.add("Not exhausted: " + each.name());
            }
            each.gaps().forEach(gap -> notes.add("Gap in " + each.name() + ": " + gap.text()));
        }
        if (explorations.isEmpty()) {
            problems.add("No exploration ran");
        }
        long bounded = explorations.stream()
                .filter(each -> each.exhausted() && !each.bound().isEmpty())
                .count();
        long findings =
                explorations.stream().filter(each -> !each.finding().isEmpty()).count();
        String summary = explorations.stream().filter(SearchResult::exhausted).count() + " of " + explorations.size()
                + " exhausted" + (bounded == 0 ? "" : " (" + bounded + " within a bound)") + ", "
                + Part.count(
                        explorations.stream().mapToLong(SearchResult::schedules).sum(), "schedule");
        return new Part(
                "Explorations",
                summary + (findings == 0 ? "" : ", " + Part.count(findings, "finding")),
                problems,
                notes,
                judged ? !explorations.stream().allMatch(SearchResult::exhausted) : findings > 0);
    }
}
