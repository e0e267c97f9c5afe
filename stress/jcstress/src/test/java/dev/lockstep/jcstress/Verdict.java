package dev.lockstep.jcstress;

import dev.lockstep.report.JcstressResult;
import java.util.Collection;
import java.util.List;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.GradingResult;
import org.openjdk.jcstress.infra.runners.TestList;

/**
 * What one expected test did. jcstress itself exits 0 when it skips a test, or finds none.
 *
 * @param problem why the test fails the build, or empty
 */
record Verdict(Class<?> test, List<GradingResult> outcomes, String problem) {

    static Verdict of(Class<?> test, Collection<TestResult> results, int processors) {
        TestResult result = results.stream()
                .filter(candidate -> candidate.getName().equals(test.getName()))
                .findAny()
                .orElse(null);
        if (result != null && result.status() != Status.NORMAL) {
            return new Verdict(test, List.of(), "ended with " + result.status() + ": " + result.getMessages());
        }
        if (result == null || result.getTotalCount() == 0) {
            String cause = processors < 2
                    ? "jcstress needs 2 CPUs for two actors, and this machine has 1"
                    : "see " + JcstressRun.LOG;
            return new Verdict(test, List.of(), "did not run: " + cause);
        }
        List<GradingResult> outcomes =
                List.copyOf(result.grading().gradingResults.values());
        List<String> forbidden = outcomes.stream()
                .filter(outcome -> outcome.count > 0 && outcome.expect != Expect.ACCEPTABLE)
                .map(outcome -> outcome.id + " (" + outcome.count + " times) " + outcome.description)
                .toList();
        return new Verdict(test, outcomes, forbidden.isEmpty() ? "" : "saw a forbidden outcome: " + forbidden);
    }

    JcstressResult result() {
        return new JcstressResult(
                test.getSimpleName(),
                TestList.getInfo(test.getName()).description(),
                !outcomes.isEmpty(),
                problem.isEmpty(),
                outcomes.stream()
                        .map(outcome -> new JcstressResult.Seen(
                                outcome.id, outcome.expect.name(), outcome.count, outcome.description))
                        .toList());
    }
}
