package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.ptrace.PassedEnds;
import dev.lockstep.harness.internal.run.RunDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In each race, the ends differ in one way alone, and the first schedule passes. */
@Tag("stress")
class PassedEndsTest extends RaceFixture {
    /** Both actors leave the same in this file, and b learns whether it was first. */
    private static final String A = "echo > $R/f";

    private void findsWhenBIsFirst(String setup, String check, String ifFirst, String otherwise) throws IOException {
        finds(
                race(setup, check, A, "if [ -e $R/f ]; then " + otherwise + "; else " + ifFirst + "; fi"),
                "--jobs",
                1,
                "--stall",
                0);
    }

    /** Each end has one file, with the text of a pair, that was written so many seconds into a minute. */
    private static int checksOf(List<Map.Entry<String, Integer>> files) throws IOException {
        assumeTrue(Files.isWritable(Path.of("/dev/shm")), "ends are compared only on tmpfs");
        var runs = new AtomicInteger();
        var ends = new PassedEnds();
        var origin = new VirtualClock.Origin.Fixed(Instant.now());
        for (Map.Entry<String, Integer> file : files) {
            try (RunDirectories directories = RunDirectories.create();
                    World world = World.around(directories.root(), origin, Deadline.NONE)) {
                world.clock().tickAt(TimeUnit.SECONDS.toNanos(file.getValue()));
                Path written = Files.writeString(directories.root().resolve("f"), file.getKey());
                String identity =
                        Files.getAttribute(written, "unix:dev") + ":" + Files.getAttribute(written, "unix:ino");
                world.clock().advanceTo(TimeUnit.MINUTES.toNanos(1));
                ends.check(directories.root(), world, () -> {
                    runs.incrementAndGet();
                    return new Sight(identity::equals, listed -> false);
                });
            }
        }
        return runs.get();
    }

    @Test
    void anEndThatHasPassedIsNotCheckedAgain() throws IOException {
        assertThat(checksOf(List.of(Map.entry("x", 1), Map.entry("x", 1), Map.entry("y", 1), Map.entry("x", 1))))
                .isEqualTo(2);
    }

    @Test
    void anEndWithAnOlderFileIsCheckedAgain() throws IOException {
        assertThat(checksOf(List.of(Map.entry("x", 50), Map.entry("x", 1))))
                .as("the runs of the check")
                .isEqualTo(2);
    }

    @Test
    void endsDifferInTheirBytes() throws IOException {
        findsWhenBIsFirst("", "read g < $R/g; [ $g = 1 ]", "echo 2 > $R/g", "echo 1 > $R/g");
    }

    @Test
    void endsDifferInAMode() throws IOException {
        findsWhenBIsFirst(": > $R/g", "[ ! -x $R/g ]", "chmod 700 $R/g", "chmod 600 $R/g");
    }

    @Test
    void endsDifferInWhichNamesAreOneFile() throws IOException {
        findsWhenBIsFirst(
                ": > $R/g; : > $R/h",
                "echo x > $R/g; read x < $R/i",
                "ln $R/h $R/i; ln $R/g $R/j",
                "ln $R/g $R/i; ln $R/h $R/j");
    }

    @Test
    void endsDifferInTheOrderOfTwoTimes() throws IOException {
        findsWhenBIsFirst(
                ": > $R/g; : > $R/h", "[ $R/g -nt $R/h ]", "echo > $R/g; echo > $R/h", "echo > $R/h; echo > $R/g");
    }

    @Test
    void endsDifferInTheAgeOfAFile() throws IOException {
        findsWhenBIsFirst(
                ": > $R/g",
                "[ $(($(date +%s) - $(stat -c %Y $R/g))) -lt 99 ]",
                "echo > $R/g; sleep 999",
                "sleep 999; echo > $R/g");
    }

    @Test
    void endsDifferInTheTime() throws IOException {
        findsWhenBIsFirst("date +%s > $R/g", "read g < $R/g; [ $(($(date +%s) - g)) -lt 99 ]", "sleep 999", ":");
    }

    @Test
    void endsDifferInAListing() throws IOException {
        assumeTrue(Files.isWritable(Path.of("/dev/shm")), "only tmpfs lists names in the order of their making");
        String listed = "$(ls -U $R/d)";

        findsWhenBIsFirst(
                "mkdir $R/d $O/d; : > $O/d/g; : > $O/d/h",
                "[ \"" + listed + "\" = \"$(ls -U $O/d)\" ]",
                ": > $R/d/h; : > $R/d/g",
                ": > $R/d/g; : > $R/d/h");
    }

    @Test
    void endsDifferBeyondTheRoot() throws IOException {
        Path flag = directory.resolve("flag");

        findsWhenBIsFirst("", "[ ! -e " + flag + " ]", ": > " + flag, ":");
    }
}
