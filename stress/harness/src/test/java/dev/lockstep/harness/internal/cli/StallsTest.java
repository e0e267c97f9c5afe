package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.fixtures.Waits.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stress")
class StallsTest extends Counting {
    private static final String ADD = ", load n, store n, release";

    @Test
    void aTimeOutFiresWhileTheHolderIsHeldUp() throws IOException {
        String actor = "exec 9>> $R/lock; flock -w 5 9; read n < $R/n; echo $((n + 1)) > $R/n";

        assertThat(finds(counting(actor, actor))).containsPattern("It needs a stall: . is held up for 5 s");
    }

    @Test
    void aLockLooksStaleAfterAStallAndTheFindingSaysHowLong() throws IOException {
        assertThat(finds(bothCounting("take-if-older 9.5" + ADD)))
                .contains("is held up for 10 s", "@stall=10s", "(10 s later)");
    }

    @Test
    void aRuleThatIsLongerThanTheStallDoesNotFire() throws IOException {
        assertThat(passes(bothCounting("take-if-older 40" + ADD)))
                .contains("exhausted (stalls up to 30 s, no ties between file times)");
    }

    @Test
    void aLongerStallReachesIt() throws IOException {
        assertThat(finds(bothCounting("take-if-older 3600" + ADD), "--stall", "2h"))
                .contains("It needs a stall");
    }

    @Test
    void withNoStallNobodyIsHeldUp() throws IOException {
        assertThat(passes(bothCounting("take-if-older 1" + ADD), "--stall", 0))
                .contains("exhausted (no stalls, no ties between file times)");
    }

    @Test
    void aProgramThatReadsTheClockAtItsStartCanStartLate() throws IOException {
        String finding = finds(race(
                "",
                "cat $O/a.stderr; grep -qx 0 $O/a.exit",
                ": > $R/draft; mv $R/draft $R/done",
                "find $R -name draft -mmin +0.2 -delete"));

        assertThat(finding).contains("@late", "b:stall");
    }

    @Test
    void aStallLeavesRoomForASleepAfterIt() throws IOException {
        finds(counting(command("take 1 0" + ADD), command("take-if-older 5, sleep 5, load n, store n")));
    }

    @Test
    void aRuleThatChangesOnlyWhatIsWrittenFires() throws IOException {
        String note =
                "[ $(($(date +%s) - $(stat -c %Y $R/lease))) -gt 10 ] && word=gone || word=here; echo $word > $R/word";

        finds(race(": > $R/lease; echo here > $R/word", "! grep gone $O/a.stdout", "cat $R/word", note));
    }

    @Test
    void aRuleThatHoldsOnlyBetweenTwoAgesFires() throws IOException {
        assertThat(finds(bothCounting("take-if-aged 5 20" + ADD))).contains("It needs a stall");
    }

    @ParameterizedTest
    @CsvSource({"20, 1", "40, 0"})
    void aSleeperOvertakesAnotherActorOnlyWithinTheStall(int seconds, int code) throws IOException {
        explore(counting(command("load n, store n"), command("sleep " + seconds + ", load n, store n")))
                .exits(code);
    }

    @Test
    void theStallCountsAllThatAnActorIsHeldUp() throws IOException {
        passes(counting(command("load n, store n"), command("sleep 20, look x, sleep 20, load n, store n")));
    }

    @Test
    void aFindingThatNeedsNoStallNamesNone() throws IOException {
        assertThat(finds(bothCounting("mark, load n, within 10, store n"))).doesNotContain("stall");
    }
}
