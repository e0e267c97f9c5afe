package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lockstep.harness.fixtures.Counter;
import dev.lockstep.harness.fixtures.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class ExtensionTest {
    @TempDir
    Path reports;

    /** Some of these fail on purpose, so only the tests below run them. */
    @ExtendWith(Lockstep.class)
    @EnabledIfSystemProperty(named = "lockstep.examples", matches = "true")
    static class Examples {
        @Test
        void fails(Stage stage) {
            stage.actor("maker", context -> Files.createDirectory(context.root().resolve("made")))
                    .runToExit();
            assertThat("kept").as("the verdict").isEqualTo("removed");
        }

        @Test
        @Scenario("A <named> scenario")
        void named(Stage stage) {
            stage.actor("locker", context -> context.flock(context.root()).tryLock(LockHandle.Mode.EXCLUSIVE))
                    .runToExit();
        }

        @Test
        void catchesAFailure(Stage stage) {
            stage.atEnd("something was made", state -> assertThat(state.root()).isNotEmptyDirectory());
            catchThrowable(stage.actor("idle", context -> null)::runUntilBlocked);
        }

        @Test
        void explores() {
            Counter.unchecked("counter").verify();
        }
    }

    private TestExecutionSummary run(String method) {
        var listener = new SummaryGeneratingListener();
        try (var directory = new Setting("lockstep.reports", reports);
                var enabled = new Setting("lockstep.examples", true)) {
            String parameters = method.equals("explores") ? "" : Stage.class.getName();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectMethod(Examples.class, method, parameters))
                                    .build(),
                            listener);
        }
        return listener.getSummary();
    }

    private JsonNode onlyTimeline() throws IOException {
        try (Stream<Path> files = Files.list(reports.resolve("timelines"))) {
            List<Path> all = files.toList();
            assertThat(all).hasSize(1);
            return new ObjectMapper().readTree(all.get(0).toFile());
        }
    }

    @Test
    void aTestsOwnFailureKeepsItsTextAndGainsTheTraceAndATimeline() throws IOException {
        assertThat(run("fails").getFailures().get(0).getException())
                .hasMessageContainingAll("[the verdict]", "\"removed\"", "1  mkdir made");
        assertThat(onlyTimeline().get("failure").asText()).contains("[the verdict]");
    }

    @Test
    void aFailureThatTheTestCaughtDoesNotSwitchOffTheEndInvariants() {
        assertThat(run("catchesAFailure").getFailures().get(0).getException())
                .hasMessageContaining("Violated: something was made");
    }

    @Test
    void aNamedScenarioThatPassesHasATimelineWithItsLocks() throws IOException {
        assertThat(run("named").getTestsSucceededCount()).isEqualTo(1);
        assertThat(onlyTimeline()).isEqualTo(new ObjectMapper().readTree("""
                {"version": 2, "name": "A <named> scenario", "failure": "", "schedule": "locker*", "actors": ["locker"],
                 "steps": [{"actor": "locker", "text": "open .", "result": "ok"},
                           {"actor": "locker", "text": "lock-ex .", "result": "ok"},
                           {"actor": "locker", "text": "exit", "result": "ok"}],
                 "locks": [{"actor": "locker", "path": ".", "exclusive": true, "from": 1, "to": 2}]}
                """));
    }

    @Test
    void aTestWhoseExplorationIsInAnotherShardIsSkippedNotPassed() {
        List<Long> aborted = new ArrayList<>();
        for (String shard : List.of("1/2", "2/2")) {
            try (var setting = new Setting("lockstep.shard", shard)) {
                aborted.add(run("explores").getTestsAbortedCount());
            }
        }
        assertThat(aborted).containsExactlyInAnyOrder(0L, 1L);
    }

    @Test
    void explorationsAreMergedByNameAndAFixedFindingLeavesNoTimeline() throws IOException {
        Counter.racy("fixed").reportTo(reports).run();
        Counter.racy("broken").preemptions(1).reportTo(reports).run();
        Counter.unchecked("fixed").reportTo(reports).run();

        JsonNode all = new ObjectMapper()
                .readTree(reports.resolve("exploration.json").toFile())
                .get("explorations");
        assertThat(all.findValuesAsText("name")).containsExactly("broken", "fixed");
        assertThat(all.findValuesAsText("exhausted")).containsExactly("false", "true");
        assertThat(all.findValuesAsText("bound")).containsExactly("1 preemption", "");
        assertThat(all.get(0).get("finding").asText()).contains("no update is lost");
        assertThat(all.get(1).get("schedules").asInt()).isEqualTo(4);
        assertThat(onlyTimeline().get("name").asText()).isEqualTo("broken");
    }
}
