package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.fixtures.Waits.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class RetriesTest extends Counting {
    private static final String ADD = ", load n, store n, release";

    @ParameterizedTest
    @ValueSource(strings = {"take 0 0.1", "take 100 0.1", "take 50 0", "take-by-link"})
    void aPolledLockIsExhaustedInAFewSchedules(String take) throws IOException {
        assertThat(schedulesOf(passes(bothCounting(take + ADD)))).isLessThan(60);
    }

    @Test
    void aLoopGivesUpWhileTheHolderIsHeldUp() throws IOException {
        assertThat(finds(bothCounting("take-anyway 100 0.1" + ADD)))
                .contains("(that step, 100 times in 9.9 s)", "is held up for 9.9 s")
                .containsOnlyOnce("EEXIST");
    }

    @Test
    void soDoesOneWithNoSleepThatCountsFar() throws IOException {
        Path race = counting(command("take 1 0" + ADD), command("take-anyway 1100 0" + ADD));

        assertThat(finds(race)).contains("(that step, 1100 times)").containsOnlyOnce("EEXIST");
    }

    @Test
    void aWaiterGetsTheLockJustAfterItsRelease() throws IOException {
        // Only a waiter exits with 1. It sleeps for less than the holder, and so first tries again in vain.
        finds(race(
                "",
                "[ \"$(cat $O/b.exit $R/log)\" != \"$(printf \"1\\n21\")\" ]",
                command("take 1 0, sleep 1, release, append log 1"),
                command("take 0 0.1, release, append log 2, unless-waited")));
    }

    @Test
    void aLoopThatOutlastsTheStallDoesNotGiveUp() throws IOException {
        passes(bothCounting("take-anyway 400 0.1" + ADD));
    }

    @Test
    void itGivesUpWhileTheHolderSleeps() throws IOException {
        finds(counting(
                command("take 1 0, load n, sleep 100, store n, release"),
                command("sleep 40, take-anyway 400 0.1" + ADD)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.1", "0"})
    void aLoopThatNobodyCanEndIsADeadlock(String pause) throws IOException {
        Path race = race("", "true", command("await never " + pause), command("append other 1"));

        assertThat(explore(race).exits(1).out()).contains("Deadlock: a retries for ever, last at access never");
    }

    @Test
    void twoLoopsThatWaitForEachOtherAreADeadlock() throws IOException {
        Path race = race("", "true", command("await x 10, append y 1"), command("await y 10, append x 1"));

        assertThat(explore(race).exits(1).out()).contains("a retries for ever", "b retries for ever");
    }

    @Test
    void readingOnInAFileIsNoLoop() throws IOException {
        // The shell reads a byte at a time.
        finds(race(
                "echo aaaaaaaaaaaa > $R/f",
                "! grep -x aaaaaaabbbbb $O/a.stdout",
                "read line < $R/f; echo $line",
                "printf bbbbbbbbbbbb 1<> $R/f"));
    }

    @Test
    void lookingAtOneNameAfterAnotherIsNoLoop() throws IOException {
        String looks = "for n in 1 2 3 4 5 6 7 8; do test -e $R/d/part$n; done; true";

        assertThat(Ran.lockstep("replay", race("mkdir $R/d", "true", looks), "--schedule", "@2")
                        .exits(0)
                        .out())
                .contains("part8", "(6 more like that)")
                .doesNotContain("times");
    }

    @Test
    void aLoopThatChangesAFileIsNotFolded() throws IOException {
        finds(race(
                ": > $R/log",
                "! grep -x 1111121 $R/log",
                "for n in 1 2 3 4 5 6; do printf 1 >> $R/log; sleep 0.1; done",
                "printf 2 >> $R/log"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "30s"})
    void aSleeperThatWakesLateStillComesInTheMiddleOfARound(String stall) throws IOException {
        Path race = race(
                ": > $R/running",
                "grep -x 0 $O/b.exit",
                "sleep 40; : > $R/result; rm $R/running",
                "while :; do [ -e $R/result ] && exit 0; [ -e $R/running ] || exit 1; sleep 4; done");

        finds(race, "--stall", stall);
    }
}
