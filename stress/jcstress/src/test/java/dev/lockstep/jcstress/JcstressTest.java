package dev.lockstep.jcstress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.report.ResultFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.infra.runners.TestList;

class JcstressTest {
    private static final List<Class<?>> EXPECTED = List.of(
            PruneAgainstAppend.class,
            PruneAgainstFork.class,
            PruneAgainstResume.class,
            PruneAgainstPrune.class,
            AppendAgainstAppend.class,
            HoldAgainstRelease.class);

    @Test
    void jcstressKnowsExactlyTheExpectedTests() {
        assertThat(TestList.tests())
                .containsExactlyInAnyOrderElementsOf(
                        EXPECTED.stream().map(Class::getName).toList());
    }

    @Test
    void aTestWithNoResultFailsAndOneCpuIsNamedAsTheCause() {
        assertThat(Verdict.of(PruneAgainstFork.class, List.of(), 2).problem()).startsWith("did not run");
        assertThat(Verdict.of(PruneAgainstFork.class, List.of(), 1).problem()).contains("needs 2 CPUs");
    }

    @Test
    @Tag("stress")
    void everyTestRunsAndSeesNoForbiddenOutcome() throws Exception {
        JcstressRun run = JcstressRun.start();
        int processors = Runtime.getRuntime().availableProcessors();
        List<Verdict> verdicts = EXPECTED.stream()
                .map(test -> Verdict.of(test, run.results(), processors))
                .toList();
        new ResultFiles(Path.of(System.getProperty("lockstep.reports", "target/reports")))
                .putJcstress(verdicts.stream().map(Verdict::result).toList());

        assertThat(verdicts.stream()
                        .filter(verdict -> !verdict.problem().isEmpty())
                        .map(verdict -> verdict.test().getSimpleName() + " " + verdict.problem()))
                .isEmpty();
        assertThat(run.exit())
                .as("jcstress's exit code; see %s", JcstressRun.LOG)
                .isZero();
    }
}
