package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.fixtures.Waits.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.ptrace.JavaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real wait of this length would outlast the command's patience. */
@Tag("stress")
class VirtualTimeTest extends RaceFixture {
    static final class Sleeper {
        public static void main(String[] arguments) throws Exception {
            long start = System.nanoTime();
            new CountDownLatch(1).await(1, TimeUnit.MINUTES);
            Files.writeString(Path.of(arguments[0], "slept"), (System.nanoTime() - start) / 1_000_000_000 + "\n");
        }
    }

    private static String replay(Path race) {
        return Ran.lockstep("replay", race, "--schedule", "@2").exits(0).out();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sleep",
                "sleep-until",
                "bare-sleep",
                "poll",
                "ppoll",
                "select",
                "epoll",
                "futex",
                "signal-wait",
                "alarm",
                "itimer",
                "timer",
                "timerfd"
            })
    void aWaitEndsAtItsVirtualTime(String way) throws IOException {
        assertThat(replay(
                        race("", ALL_SUCCEED, command("mark, " + way + " 3600, after 3599.999, within 3601, look f"))))
                .contains("(3600 s later)");
    }

    @Test
    void aProgramThatWatchesTheClockSeesItMove() throws IOException {
        assertThat(replay(race("", ALL_SUCCEED, command("mark, spin 60, within 61, look f"))))
                .contains(" s later)");
    }

    @Test
    void aJvmSleepsThroughItsHousekeepingInOneSchedule() throws IOException {
        Path race = race("", "grep -x 60 $R/slept", JavaCommand.of(Sleeper.class) + " $R", ": > $R/other");

        assertThat(passes(race, "--stall", 0)).contains("no finding in 1 schedule, exhausted");
    }

    @Test
    void fileTimesAgreeWithTheClockInSetUpActorsAndCheck() throws IOException {
        String ageOf = "age() { echo $(($(date +%s) - $(stat -c %$1 $2))); }; ";

        passes(race(
                ": > $R/first; touch -d '-1000 seconds' $R/given; sleep 100; : > $R/second",
                ageOf
                        + "set -- $(age Y $R/first) $(age Z $R/second) $(age Y $R/given) $(age Y $R/third) $(age Y $O/outside);"
                        + " echo $*; [ \"$*\" = \"700 600 1700 400 100\" ]",
                "sleep 200; : > $R/third; sleep 300; : > $O/outside; sleep 100"));
    }

    @Test
    void clocksFileTimesAndRandomBytesAreTheSameInEachRun() throws IOException {
        String look = "date +%s.%N; " + command("chance") + "; echo >> $R/f; stat -c %.9Y $R/f";
        String check = "cat $O/a.stdout; [ -e first ] || cp $O/a.stdout first; echo >> runs;"
                + " cmp first $O/a.stdout && [ $(sort -u first | wc -l) = 10 ]";

        passes(race("", check, look + "; " + look), "--stall", 0);

        assertThat(Files.readAllLines(directory.resolve("runs"))).hasSizeGreaterThan(1);
    }

    @Test
    void aBackgroundJobThatSleepsForEverIsNoPass() throws IOException {
        assertThat(hasAGap(race("", "true", ": > $R/f; " + command("sleep 3e8, sleep 3e8, sleep 3e8") + " &")))
                .contains("went on sleeping for years");
    }

    @Test
    void theTimeBudgetEndsASchedule() throws IOException {
        Path race = race("", "true", ": > $R/f; while :; do :; done");

        assertThat(Ran.lockstep("explore", race, "--time", "1s", "--patience", "1h")
                        .exits(3)
                        .out())
                .contains("time budget");
    }

    @Test
    void writingTheTimeIntoAFileIsNoDifferenceBetweenOrders() throws IOException {
        passes(race("", "true", ": > $R/p; date +%s%N > $R/a", ": > $R/q; date +%s%N > $R/b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "30s"})
    void twoReadingsOfTheClockAreTriedInBothOrders(String stall) throws IOException {
        finds(race("", "[ $(cat $R/a) -lt $(cat $R/b) ]", "date +%s%N > $R/a", "date +%s%N > $R/b"), "--stall", stall);
    }

    @Test
    void aClockThatStaysRealIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "cat /proc/uptime > $R/f"))).contains("shows the real time");
    }
}
