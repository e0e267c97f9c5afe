package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Waits;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class ByteRangesTest extends RaceFixture {
    private static final String RECORDS = "printf 01234567 > $R/f";

    /** A check would show less, since a spot check may come to the order that the search has left out. */
    private void assertTwoOrders(String... actors) throws IOException {
        assertThat(explore(race(RECORDS, "true", actors)).out())
                .as("the search")
                .contains("in 2 schedules, exhausted");
    }

    @Test
    void locksOnOtherBytesCommute() throws IOException {
        assertThat(passes(race(": > $R/f", ALL_SUCCEED, "<edit f, try-byte 0>", "<edit f, try-byte 1>")))
                .contains("in 1 schedule,");
    }

    @Test
    void aLockOnAByteConflictsWithOneOnARangeAroundIt() throws IOException {
        assertThat(passes(race(": > $R/f", "true", "<edit f, try-byte 5>", Waits.command("open f, try-all"))))
                .contains("a: exit 0 in", "exit 1 in");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "write-at 0a, write-at 2a | write-at 4b, write-at 6b",
                "read-at 0, write-at 0a | read-at 2, write-at 2b",
                "seek 0, write aa | seek 2, write bb",
                "read-at 6 | write-at 8b"
            })
    void readsAndWritesOfOtherBytesCommute(String first, String second) throws IOException {
        assertThat(passes(race(RECORDS, ALL_SUCCEED, "<update f, " + first + ">", "<update f, " + second + ">")))
                .contains("in 1 schedule,");
    }

    @Test
    void aLostUpdateOfOneRecordIsFound() throws IOException {
        finds(race(
                RECORDS,
                "! grep -q '2 45' $O/a.stdout || ! grep -q '2 45' $O/b.stdout",
                "<update f, read-at 4, write-at 4a>",
                "<update f, write-at 0b, read-at 4, write-at 4b>"));
    }

    @Test
    void aWriteBeyondTheEndFillsTheBytesBeforeIt() throws IOException {
        assertTwoOrders("<update f, read-at 10>", "<update f, write-at 20b>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"edit f", "update f, append-from-now"})
    void aFileThatAppendsIgnoresThePlace(String opening) throws IOException {
        assertTwoOrders("<" + opening + ", write-at 0a>", "<" + opening + ", write-at 4b>");
    }

    @Test
    void aTruncationConflictsWithEveryRead() throws IOException {
        assertTwoOrders("<update f, read-at 4>", "<truncate f>");
    }

    /** They race in only one of many classes, which no spot check comes to. */
    @ParameterizedTest
    @ValueSource(strings = {"0ab", "0ba"})
    void twoProcessesThatShareAnOffsetRaceForIt(String wrong) throws IOException {
        String share =
                "exec 3<> $R/f; dd bs=1 skip=1 count=0 <&3; { printf a >&3; : > $R/p; } & printf b >&3; : > $R/q; wait";
        finds(
                race(
                        RECORDS,
                        "! grep ^" + wrong + " $R/f",
                        "for n in 1 2 3; do printf a; done >> $R/log; read log < $R/log; test $log != babbaa || { "
                                + share + "; }",
                        "for n in 1 2 3; do printf b; done >> $R/log"),
                "--stall",
                0);
    }

    /** Only the first read after a change sets the access time, so the second sets it in one order alone. */
    @Test
    void anAccessTimeTellsWhetherAReadCameAfterAWriteOfOtherBytes() throws IOException {
        String reader = "<update f, read-at 0, mkdir ready, read-at 0>; test ! -e $R/done || <was-read f, written f>";
        String writer = "test ! -e $R/ready || <update f, write-at 4b, create done>";

        passes(race(RECORDS, "true", reader, writer), "--stall", 0);
        for (String wrong : List.of("earlier", "later")) {
            finds(race(RECORDS, "! grep " + wrong + " $O/a.stdout", reader, writer), "--stall", 0);
        }
    }

    @Test
    void underPowerLossTwoWritesToOneBlockHaveAnOrder() throws IOException {
        assertThat(explore(race(RECORDS, "true", "<update f, write-at 0a>", "<update f, write-at 4b>"), "--power-loss")
                        .out())
                .as("the search")
                .contains("in 2 schedules, exhausted");
    }

    @Test
    void theyAlsoCommuteWithTheRemovalOfTheFile() throws IOException {
        passes(race(RECORDS, "true", "<update f, write-at 4a>", "<update f, read-at 0>", "<unlink f>"));
    }

    /** How large a hole each leaves depends on which comes first. */
    @Test
    void twoWritesThatGrowAFileConflict() throws IOException {
        assertTwoOrders("<update f, write-at 10a>", "<update f, write-at 20b>");
    }
}
