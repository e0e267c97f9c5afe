package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.internal.cli.Ran.lockstep;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("stress")
@ExtendWith(NeedsPtrace.class)
class CommandTest {
    private static final String TWO_APPENDS = """
            check = 'true'
            [actors]
            a = 'echo a >> $R/f'
            b = 'echo b >> $R/f'
            """;

    private static final String REWRITE = """
            setup = 'echo old > $R/f'
            check = 'read -r text < $R/f; echo "f holds $text"; test "$text" = old || test "$text" = newer'
            [actors]
            """;

    @TempDir
    Path directory;

    private Path race(String text) throws IOException {
        return Files.writeString(directory.resolve("race.toml"), text.replace("$R", "\"$LOCKSTEP_ROOT\""));
    }

    @Test
    void locksTakenInOppositeOrdersDeadlock() throws IOException {
        Path race = race("""
                setup = ': > $R/x; : > $R/y'
                [actors]
                a = 'flock $R/x flock $R/y true'
                b = 'flock $R/y flock $R/x true'
                """);

        Ran ran = lockstep("explore", race).exits(1);

        assertThat(ran.out()).startsWith("Deadlock: a waits at lock-ex y, b waits at lock-ex x");
        assertThat(ran.err()).contains("has no check");
    }

    @Test
    void aKillTearsARewriteInPlaceAndReplays() throws IOException {
        Path race = race(REWRITE + "a = 'echo newer > $R/f'");
        lockstep("explore", race).exits(0);

        Ran ran = lockstep("explore", race, "--kill", "a").exits(1);

        assertThat(ran.schedule()).isEqualTo("a a:kill");
        lockstep("replay", race, "--schedule", ran.schedule()).exits(1);
    }

    @Test
    void aFullDiskTearsARewriteInPlace() throws IOException {
        Path race = race(REWRITE + "a = 'echo newer > $R/f'");

        lockstep("explore", race, "--io-errors", "a").exits(1);

        assertThat(lockstep("replay", race, "--schedule", "a a:ENOSPC").exits(1).out())
                .contains("(f holds new)");
    }

    @Test
    void aRenameFromANameWithAProcessIdSurvivesKillsAndErrors() throws IOException {
        Path race = race(REWRITE + "a = 'echo newer > $R/tmp.$$ && mv $R/tmp.$$ $R/f'");

        assertThat(lockstep("explore", race, "--kill", "a", "--io-errors", "a")
                        .exits(0)
                        .out())
                .contains(", exhausted");
    }

    @Test
    void aSpentBudgetIsNoPass() throws IOException {
        assertThat(lockstep("explore", race(TWO_APPENDS), "--max-schedules", 1)
                        .exits(3)
                        .out())
                .contains("NOT exhausted");
        assertThat(lockstep("explore", race(TWO_APPENDS), "--seed", 7, "--max-schedules", 2)
                        .exits(3)
                        .out())
                .contains("seed 7");
    }

    @Test
    void anActorThatRemembersEarlierRunsIsNoPass() throws IOException {
        Path race = race(TWO_APPENDS.replace("echo a", "test -e seen && : > $R/x; : > seen; echo a"));

        assertThat(lockstep("explore", race).exits(3).out()).startsWith("Nondeterministic");
    }

    @Test
    void aViolationThatDoesNotRepeatIsStillOneAndSaysSo() throws IOException {
        Path race = race(TWO_APPENDS.replace("'true'", "'test -e seen || { : > seen; false; }'"));

        assertThat(lockstep("explore", race).exits(1).out()).contains("Violated: check", "did not fail this way again");
    }

    @Test
    void aCallThatIsNotModelledIsNoPass() throws IOException {
        Path race = race("check = 'true'\n[actors]\na = 'mkfifo $R/p; exec 3<> $R/p'");

        assertThat(lockstep("explore", race).exits(3).out()).contains("not modelled: a: opened the FIFO p");
    }

    @Test
    void aLoopThatKeepsChangingFilesIsNoPass() throws IOException {
        Path race = race("check = 'true'\n[actors]\na = 'until test -e $R/f; do echo >> $R/log; done'\nb = ': > $R/f'");

        assertThat(lockstep("explore", race, "--max-steps", 20).exits(3).out()).startsWith("Endless");
    }

    @Test
    void aBrokenSetUpIsNoFinding() throws IOException {
        lockstep("explore", race("setup = 'echo no disk >&2; exit 4'\n" + TWO_APPENDS))
                .isRefused("setup exited with code 4: no disk");
        lockstep("explore", race(TWO_APPENDS + "c = './missing'")).isRefused("actor c could not run its command");
        lockstep("explore", race(TWO_APPENDS), "--kill", "c").isRefused("none of its actors");
        lockstep("replay", race(TWO_APPENDS), "--schedule", "a*9").isRefused("does not fit at step 4");
    }

    @Test
    void aCheckReadsWhatTheActorsLeftAndCannotDriveTheTerminal() throws IOException {
        Path race = race("""
                check = 'cd "$LOCKSTEP_OUT"; cat a.exit a.stdout a.stderr; false'
                [actors]
                a = ': > $R/f; printf "\\033[2Jsaid\\n"; echo complained >&2; exit 5'
                """);

        assertThat(lockstep("explore", race).exits(1).out())
                .startsWith("Violated: check\n5\n\\u001b[2Jsaid\ncomplained\n");
    }

    @Test
    void theCommandLeavesNoProcessBehindNotEvenAZombie() throws Exception {
        Path race = race("check = 'true'\n[actors]\na = 'sh -c \"echo \\$\\$ >> pids; exec mkdir $R/d\"; true'");
        Process command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djna.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "explore",
                        race.toString(),
                        "--kill",
                        "a")
                .redirectErrorStream(true)
                .start();

        assertThat(command.getInputStream()).asString(UTF_8).contains(", exhausted");
        assertThat(command.waitFor()).isZero();
        assertThat(Files.readAllLines(directory.resolve("pids")))
                .hasSizeGreaterThan(1)
                .allSatisfy(pid -> assertThat(Path.of("/proc", pid)).doesNotExist());
    }

    @Test
    void writesJsonAndATimeline() throws IOException {
        Path race = race(REWRITE + "a = 'echo wrong > $R/f'");

        Ran ran = lockstep("explore", race, "--json", "--out", directory.resolve("page"))
                .exits(1);

        JsonNode json = new ObjectMapper().readTree(ran.out());
        assertThat(json.get("verdict").asText()).isEqualTo("failed");
        assertThat(json.get("schedule").asText()).isEqualTo("a*");
        assertThat(json.get("steps").findValuesAsText("text")).containsExactly("open+truncate f", "write f", "exit");
        assertThat(directory.resolve("page/index.html")).content().contains("f holds wrong", "write f");
    }
}
