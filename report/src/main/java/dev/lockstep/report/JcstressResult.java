package dev.lockstep.report;

import java.util.List;

/** One test of jcstress.json. */
public record JcstressResult(String name, String description, boolean ran, boolean passed, List<Seen> outcomes) {
    long samples() {
        return outcomes.stream().mapToLong(Seen::samples).sum();
    }

    String status() {
        if (!ran || samples() == 0) {
            return "did not run";
        }
        return passed && outcomes.stream().noneMatch(Seen::broken) ? "passed" : "failed";
    }

    boolean good() {
        return status().equals("passed");
    }

    /** One outcome of a test, and how often it occurred. */
    public record Seen(String outcome, String expect, long samples, String description) {
        boolean broken() {
            return samples > 0 && !expect.startsWith("ACCEPTABLE");
        }
    }

    static Part part(List<JcstressResult> tests) {
        List<String> problems = tests.isEmpty()
                ? List.of("No jcstress test ran")
                : tests.stream()
                        .filter(test -> !test.good())
                        .map(test -> test.name() + " " + test.status())
                        .toList();
        List<Seen> seen = tests.stream()
                .flatMap(test -> test.outcomes().stream())
                .filter(each -> each.samples() > 0)
                .toList();
        String summary = tests.stream().filter(JcstressResult::good).count() + " of " + tests.size() + " tests passed, "
                + Part.count(seen.size(), "outcome") + " in "
                + Part.count(tests.stream().mapToLong(JcstressResult::samples).sum(), "sample")
                + ", " + seen.stream().filter(Seen::broken).count() + " forbidden";
        return new Part("jcstress", summary, problems, List.of());
    }
}
