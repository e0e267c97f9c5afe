package dev.lockstep.report.internal;

import java.util.ArrayList;
import java.util.List;

/** The content of exploration.json. */
public record Explorations(List<Exploration> explorations) {
    public static final String FILE = "exploration.json";

    /** One search. {@code bound} and {@code finding} are empty when there is none. */
    public record Exploration(
            String name,
            List<String> actors,
            long schedules,
            boolean exhausted,
            double seconds,
            String bound,
            String finding) {}

    /** Whether a finding was expected is for its test to say, so it is a note here. */
    public Part part() {
        List<String> problems = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Exploration each : explorations) {
            if (each.schedules() == 0) {
                problems.add(each.name() + " ran no schedule");
            } else if (!each.finding().isEmpty()) {
                notes.add("Finding in " + each.name() + ": " + each.finding());
            } else if (!each.exhausted()) {
                notes.add("Not exhausted: " + each.name());
            }
        }
        if (explorations.isEmpty()) {
            problems.add("No exploration ran");
        }
        long bounded = explorations.stream()
                .filter(each -> each.exhausted() && !each.bound().isEmpty())
                .count();
        long findings =
                explorations.stream().filter(each -> !each.finding().isEmpty()).count();
        String summary = explorations.stream().filter(Exploration::exhausted).count() + " of " + explorations.size()
                + " exhausted" + (bounded == 0 ? "" : " (" + bounded + " within a bound)") + ", "
                + Part.count(
                        explorations.stream().mapToLong(Exploration::schedules).sum(), "schedule");
        return new Part(
                "Explorations",
                summary + (findings == 0 ? "" : ", " + Part.count(findings, "finding")),
                problems,
                notes,
                findings > 0);
    }
}
