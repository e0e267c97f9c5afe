package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Steps on different files commute only until someone compares their times, or their places in a listing. */
@Tag("stress")
class TimesAndOrderTest extends RaceFixture {
    private static final String OLD_FILES = "cd $R; echo 0 | tee x y z; touch -d '1 day ago' x y z";

    /** Writes that nobody looks at. They hide a race from spot checks, and would swamp a search of all their orders. */
    private static String padded(String prefix, String command) {
        String writes = "for n in 1 2 3 4 5 6 7 8; do echo > $R/" + prefix + "$n; done; ";
        return writes + command + "; " + writes;
    }

    @Test
    void aCheckThatComparesTwoTimesSeesBothOrders() throws IOException {
        assertThat(finds(race(OLD_FILES, "test $R/y -nt $R/x", "echo 1 >> $R/x", "echo 1 >> $R/y")))
                .contains("Violated: check");
    }

    @Test
    void aTimeBetweenTwoOthersIsFoundAmongWritesThatNobodyLooksAt() throws IOException {
        finds(race(
                OLD_FILES,
                "cd $R; ! { test y -nt x && test z -nt y; }",
                "echo 1 >> $R/x; echo 1 >> $R/z; " + padded("p", ":"),
                padded("q", ":") + "echo 1 >> $R/y"));
    }

    @Test
    void aPairOfTimesIsSwappedInEachClassOfSchedules() throws IOException {
        // Of the 20 orders of the appends, one goes by the times.
        finds(race(
                OLD_FILES,
                "cd $R; test $(cat log) != abbaab || test y -nt x",
                "for n in 1 2 3; do printf a; done >> $R/log; echo 1 >> $R/x",
                "for n in 1 2 3; do printf b; done >> $R/log; echo 1 >> $R/y; : > $R/p"));
    }

    @Test
    void anOrderBeyondTheBoundDoesNotStandForOneWithinIt() throws IOException {
        finds(
                race(
                        ": > $R/log",
                        "cd $R; test $(cat log)$(ls -tr p q r s | tr -d '\\n') != aabbarsqp",
                        ": > $R/r; printf a >> $R/log; printf a >> $R/log; : > $R/p; printf a >> $R/log",
                        ": > $R/s; : > $R/q; printf b >> $R/log; printf b >> $R/log"),
                "--preemptions",
                1,
                "--stall",
                0);
    }

    @Test
    void writesThatNobodyComparesStillCommute() throws IOException {
        assertThat(passes(race("", "test -e $R/p8", padded("p", ":"), padded("q", ":"))))
                .contains("no finding in 1 schedule, exhausted (stalls up to 30 s)\n");
    }

    @Test
    void aPassSaysWhenTheTimesWereTooManyToCombine() throws IOException {
        assertThat(passes(race("", "cat $R/*", padded("p", ":"), padded("q", ":"))))
                .contains(
                        "exhausted (stalls up to 30 s, no ties between file times, file times and listing order varied in pairs but not in every combination)");
    }

    @Test
    void anActorThatGoesByTimesGetsAVerdictOnWhatItThenDoes() throws IOException {
        String sweep = "<written x, written y> | grep -q earlier && rm $R/z";
        String keep = "echo 1 >> $R/y; test ! -e $R/z || echo 2 >> $R/z";

        assertThat(finds(race(OLD_FILES, "test ! -e $R/z || grep 0 $R/z", "echo 1 >> $R/x; " + sweep, keep)))
                .contains("unlink z");
        passes(race(OLD_FILES, "true", "echo 1 >> $R/x; " + sweep, keep));
    }

    @Test
    void aReadRacesWithALookAtTheAccessTime() throws IOException {
        finds(race(OLD_FILES, "! grep later $O/a.stdout", "<was-read y, was-read x>", "<open x, read>"));
    }

    @Test
    void aCheckSeesThatNobodyHasReadAFileSinceItWasWritten() throws IOException {
        finds(race(
                OLD_FILES,
                "<was-read x, written x> | grep -v later | grep -q written",
                "echo 1 >> $R/x",
                "<open x, read>"));
    }

    @Test
    void aCheckSeesWhichOfTwoFilesWasReadLast() throws IOException {
        finds(race(OLD_FILES, "<was-read x, was-read y> | grep later", "<open x, read>", "<open y, read>"));
    }

    @Test
    void anActorSeesTheOrderOfTwoCreatesInAListing() throws IOException {
        assumeTrue(Files.isWritable(Path.of("/dev/shm")), "needs tmpfs, which lists by the order of the creates");
        for (String order : List.of("xy", "yx")) {
            finds(race("", "! grep " + order + " $O/c.stdout", "<create x>", "<create y>", "<open ., list>"));
        }
    }

    @Test
    void aPairOfTimesIsSwappedIfThatKeepsWithinTheBound() throws IOException {
        // That order of the appends takes one preemption, and to write x before y another.
        finds(
                race(
                        OLD_FILES + "; : > $R/log",
                        "cd $R; test $(cat log) != aabbba || test x -nt y",
                        "for n in 1 2 3; do printf a; done >> $R/log; echo 1 >> $R/x",
                        "for n in 1 2 3; do printf b; done >> $R/log; echo 1 >> $R/y"),
                "--preemptions",
                2,
                "--stall",
                0);
    }
}
