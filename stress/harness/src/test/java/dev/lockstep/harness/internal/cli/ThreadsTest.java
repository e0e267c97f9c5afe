package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.fixtures.Waits.command;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.ptrace.JavaCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class ThreadsTest extends RaceFixture {
    static final class Publisher {
        public static void main(String[] arguments) throws Exception {
            Path file = Path.of(arguments[0], "f");
            var other = new Thread(() -> file.toFile().delete());
            other.start();
            file.toFile().mkdir();
            other.join();
        }
    }

    private Path alone(String check, String words) throws IOException {
        return race("echo 0 > $R/n", check, "exec " + command(words));
    }

    @Test
    void twoThreadsLoseAnUpdateAndEachHasAColumn() throws IOException {
        assertThat(finds(alone("grep -x 2 $R/n", "thread load n; store n, load n, store n, join")))
                .containsPattern(" a +a/1\n")
                .doesNotContain("stall");
    }

    @Test
    void aMutexBetweenThemIsExhausted() throws IOException {
        String add = "look x; enter; load n; store n; leave";

        assertThat(passes(alone("grep -x 2 $R/n", "thread " + add + ", thread " + add + ", join")))
                .contains("threads at file-operation granularity");
    }

    @Test
    void theSecondThreadCanTakeTheMutexFirst() throws IOException {
        finds(
                alone(
                        "! grep -x 21 $R/log",
                        "thread look x; look x; enter; look z; append log 1; leave, thread look y; look y; enter; append log 2; leave, join"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void whatTheyShareInMemoryIsNoticedByItsEffect(String number) throws IOException {
        finds(alone(
                "! grep -x " + number + " $R/x", "thread look a; count; store x, thread look b; count; store y, join"));
    }

    /** No spot check comes to the order that fails. */
    @Test
    void alsoIfThatIsBesideTheRoot() throws IOException {
        String counter = Stream.of("cdefghij".split(""))
                .map(name -> "look " + name + "; count")
                .collect(joining("; "));

        finds(alone("! grep -x 8 $O/x", "thread look a; count; store ../out/x; look b, thread " + counter + ", join"));
    }

    @Test
    void threadsOnTheirOwnFilesCommute() throws IOException {
        Path race = alone(
                "true", "thread append x 1; append x 1; append x 1, thread append y 1; append y 1; append y 1, join");

        assertThat(Counting.schedulesOf(passes(race))).isLessThan(4);
    }

    @Test
    void anExitCanCutAThreadOffOrLetItFinish() throws IOException {
        String words = "thread look x; append log 1, append other 1";

        finds(alone("test ! -s $R/log", words));
        finds(alone("test ! -e $R/log || test -s $R/log", words));
    }

    @Test
    void aBackgroundJobThatSleepsWakesInTheMiddleOfTheRest() throws IOException {
        String add = "read n < $R/n; echo $((n + 1)) > $R/n";

        finds(race("echo 0 > $R/n", "grep -x 2 $R/n", "(sleep 1; " + add + ") & " + add + "; wait"));
    }

    @Test
    void soDoesAThreadInATimedWait() throws IOException {
        assertThat(finds(alone("grep -x 2 $R/n", "thread futex 1; load n; store n, load n, store n, join")))
                .contains("@timers");
    }

    @Test
    void aJvmsThreadsAreOrderedBothWays() throws IOException {
        finds(race("", "test -e $R/f", JavaCommand.of(Publisher.class) + " $R"), "--stall", 0);
        finds(race("", "test ! -e $R/f", JavaCommand.of(Publisher.class) + " $R"), "--stall", 0);
    }

    @Test
    void andThenEveryOrderOfTheirStepsIsTried() throws IOException {
        passes(alone("true", "thread look a; count; store x, thread look b; count; store y, join"));
    }
}
