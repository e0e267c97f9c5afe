package dev.lockstep.harness;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private static final Program<Void> OVERWRITES = context -> {
        try {
            Files.writeString(context.root().resolve("file"), "new!");
            context.note("acknowledged");
        } finally {
            Files.createDirectory(context.root().resolve("finally"));
        }
        return null;
    };

    private static Exploration overwrite() {
        return Exploration.named("overwrite")
                .setup(root -> Files.writeString(root.resolve("file"), "old"))
                .actor("writer", OVERWRITES);
    }

    private static Set<String> endStates(Exploration exploration) {
        Set<String> states = new TreeSet<>();
        exploration
                .atEnd(
                        "record",
                        state -> states.add(Files.readString(state.root().resolve("file"))
                                + (state.trace().noted("writer", "acknowledged") ? " acknowledged" : "")
                                + (Files.exists(state.root().resolve("finally")) ? " finally" : "")))
                .verify();
        return states;
    }

    @Test
    void aKillComesBeforeEachStepAndRunsNoFinallyBlock() {
        assertThat(endStates(overwrite().killAtEachStep("writer")))
                .containsExactly("", "new!", "new! acknowledged", "new! acknowledged finally", "old");
        assertThat(overwrite().killAtEachStep("writer").run().bound())
                .isEqualTo("modelled kill of writer at each step");
    }

    @Test
    @Tag("stress")
    void realKillsLeaveWhatModelledOnesDo() {
        Exploration real = overwrite().killAtEachStep("writer").realKills();

        assertThat(endStates(real)).isEqualTo(endStates(overwrite().killAtEachStep("writer")));
        assertThat(real.maxSchedules(2).run().bound()).isEqualTo("kill of writer at each step");
    }

    @Test
    @Tag("stress")
    void coldSchedulesEachHaveTheirOwnJvm() {
        Set<Long> pids = new HashSet<>();

        Exploration.named("cold")
                .cold()
                .actor("pid", context -> {
                    Files.createFile(context.root().resolve("seen"));
                    return ProcessHandle.current().pid();
                })
                .atEnd(
                        "new",
                        state -> assertThat(pids.add(state.result("pid", Long.class)))
                                .isTrue())
                .verify();

        assertThat(pids)
                .hasSize(2)
                .allSatisfy(pid -> assertThat(ProcessHandle.of(pid)).isEmpty());
    }

    @Test
    void eachStepFailsWithEachErrorThatFitsIt() {
        Set<String> failures = new TreeSet<>();

        Set<String> states = endStates(overwrite()
                .errorAtEachStep("writer")
                .afterEachStep(
                        "record",
                        state -> state.lastStep()
                                .filter(step -> !step.succeeded())
                                .ifPresent(step -> failures.add(step.op() + " " + step.result()))));

        assertThat(states).contains("ne finally", " finally", "old finally");
        assertThat(failures)
                .containsExactly(
                        "create EACCES",
                        "create EIO",
                        "create EMFILE",
                        "mkdir EACCES",
                        "mkdir EIO",
                        "mkdir ENOSPC",
                        "write EIO",
                        "write ENOSPC",
                        "write ENOSPC after a short write");
    }

    @Test
    void theRecoveryRunsAfterAFaultAndItsFindingReplays() {
        Exploration exploration = overwrite()
                .killAtEachStep("writer")
                .recovery(
                        "reader",
                        context -> Files.readString(context.root().resolve("file")),
                        state ->
                                assertThat(state.result("reader", String.class)).isIn("old", "new!"));

        Finding finding = exploration.run().finding().orElseThrow();

        assertThat(finding.message()).startsWith("Violated: the state after reader");
        assertThat(finding.schedule()).isEqualTo("writer writer:kill");
        assertThat(exploration.replay(finding.schedule()).finding()).contains(finding);
    }

    @Test
    void aFaultIsCombinedWithEachOrderAndAKillFreesTheLock() {
        Exploration exploration = Exploration.named("fault and order")
                .actor("reader", context -> {
                    context.flock(context.root()).lock(EXCLUSIVE);
                    return Files.exists(context.root().resolve("half"));
                })
                .actor("writer", context -> {
                    context.flock(context.root()).lock(EXCLUSIVE);
                    Files.delete(Files.createFile(context.root().resolve("half")));
                    return null;
                })
                .atEnd(
                        "nothing half done is seen",
                        state -> assertThat(state.result("reader", Boolean.class))
                                .isFalse());
        exploration.verify();

        assertThat(exploration.killAtEachStep("writer").run().finding())
                .map(Finding::schedule)
                .contains("writer*3 writer:kill reader*");
    }
}
