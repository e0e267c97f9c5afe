package dev.lockstep.harness.internal.ptrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProcessTreeTest extends DriverFixture {
    @Test
    void offersBothEndsOfAPipelineWhicheverGetsThereFirst() {
        var actor = start("(i=0; while [ $i -lt 2000 ]; do i=$((i+1)); done; : > $R/slow) | : > $R/quick");

        assertThat(actor.strands()).extracting(Pending::strand).containsExactlyInAnyOrder("", "1");
        assertThat(finish(actor)).containsExactly("create slow ok", "create quick ok", "exit ok");
        assertThat(actor.takeUnmodelled()).isEmpty();
    }

    @Test
    void waitsForAProcessThatAWriteBetweenTwoStepsHasWoken() {
        assertWaitsForTheReaderOf("{ : > $R/first; echo; : > $R/quick; }");
    }

    @Test
    void soItDoesAfterACallThatReachesNoFile() {
        assertWaitsForTheReaderOf(Calls.command("splice-between-steps"));
    }

    @Test
    void soItDoesForAProcessThatSharesMemory() {
        assertOffersTwoStepsAfterTheFirst(Calls.command("wake-between-steps"));
    }

    private void assertWaitsForTheReaderOf(String writer) {
        assertOffersTwoStepsAfterTheFirst(
                writer + " | (read _; i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; : > $R/slow; cat)");
    }

    private void assertOffersTwoStepsAfterTheFirst(String command) {
        var actor = start(command);
        actor.grant();

        assertThat(actor.strands()).as("the steps on offer").hasSize(2);
    }

    @Test
    void a32BitCallIsAGap() {
        var actor = start(Calls.command("old-call"));
        finish(actor);

        assumeTrue(((Outcome.Exited) actor.outcome()).code() != 128 + 11, "this kernel has no 32-bit calls");
        assertThat(actor.takeUnmodelled()).containsExactly("made a 32-bit system call");
    }

    @Test
    void aPipelineWithOneEndUnderTheRootIsFullyModelled() {
        var actor = start("echo hello > $R/f; cat $R/f | tr a-z A-Z");

        finish(actor);

        assertThat(actor.outcome()).isEqualTo(new Outcome.Exited(0, "HELLO\n", ""));
        assertThat(actor.takeUnmodelled()).isEmpty();
    }

    @Test
    void theWatchdogEndsAnActorThatWaitsForEver() {
        var actor = start("mkfifo never; cat never", Duration.ofMillis(50));

        assertThatThrownBy(actor::pending).isInstanceOf(ActorFailure.class).hasMessageContaining("FIFO");
    }

    @Test
    void closingAnActorEndsEvenAChildInAnotherSession() throws IOException {
        var actor = start("setsid sleep 600 & echo $! > pid; : > $R/f");
        next(actor);

        actor.close();

        assertThat(isRunning(out.resolve("pid"))).isFalse();
    }

    @Test
    void aScriptLeavesNothingInTheBackground() throws Exception {
        Path log = out.resolve("log");
        var command = new ShellCommand("sleep 600 & echo $! > pid; exit 4", out, Map.of(), log, log);

        assertThat(Script.run("setup", command, world, Duration.ofMinutes(2)).code())
                .isEqualTo(4);
        assertThat(isRunning(out.resolve("pid"))).isFalse();
    }

    @Test
    void anActorInheritsNoDescriptorAndNoInput() throws IOException {
        try (var open = Files.newOutputStream(out.resolve("open-in-the-test"))) {
            var actor = start("cat; ls /proc/$$/fd; true");

            finish(actor);

            assertThat(actor.outcome()).isEqualTo(new Outcome.Exited(0, "0\n1\n2\n", ""));
        }
    }

    @Test
    void saysInOneLineThatAnotherSystemIsNotSupported() {
        assertThat(Support.probe("Linux", "aarch64"))
                .contains("native actors cannot run: they need Linux on x86-64, and this is Linux on aarch64");
    }

    /** An orphan stays a zombie until init gets round to it. */
    private static boolean isRunning(Path pidFile) throws IOException {
        Path stat = Path.of("/proc", Files.readString(pidFile).strip(), "stat");
        try {
            return !Files.readString(stat).matches("(?s).*\\) [ZX] .*");
        } catch (IOException e) {
            if (e instanceof NoSuchFileException || !Files.exists(stat)) {
                return false;
            }
            throw e;
        }
    }
}
