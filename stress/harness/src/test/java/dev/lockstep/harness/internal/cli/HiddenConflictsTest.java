package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which two actors meet that are not plain to see in the names that they use. */
@Tag("stress")
class HiddenConflictsTest extends RaceFixture {
    private static final String FINDS_IT_FREE = "test ! -e $R/f || <open f, try-lock>";

    @ParameterizedTest
    @ValueSource(strings = {"--max-steps=100", "--preemptions=2", "--seed=1"})
    void aTemporaryNameThatOneActorTellsTheOtherIsOneName(String search) throws IOException {
        String teller = "ln -s job$$ $R/next; echo work > $R/job$$";
        String filler = "if job=$(readlink $R/next); then test -e $R/$job || : > $R/$job; fi";

        finds(race("", "grep work $R/job*", teller, filler), search);
        finds(race("", "grep work $R/job*", filler, teller), search);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<edit $O/draft, lock, rename $O/draft f>",
                "<edit $O/draft, lock, link $O/draft f, unlink $O/draft>",
                "<nameless ., lock, name-it f>"
            })
    void aFileThatComesInLockedIsHeldUntilItIsClosed(String publish) throws IOException {
        assertThat(finds(race("", ALL_SUCCEED, publish, FINDS_IT_FREE))).contains("lock-ex f  busy");
        passes(race("", ALL_SUCCEED, publish + "; : > $R/done", "test ! -e $R/f || <open f, lock>"));
    }

    @Test
    void soIsAByteLockInADirectoryThatComesIn() throws IOException {
        finds(race(
                "mkdir $O/d",
                ALL_SUCCEED,
                "<edit $O/d/f, lock-byte 0, rename $O/d d>",
                "test ! -e $R/d || <edit d/f, try-byte 0>"));
    }

    @Test
    void aLockThatIsSentOverASocketLastsUntilItsReceiverLetsGo() throws IOException {
        String holder = "<open f, lock, hand-over, mkdir held, close, mkdir after>";

        passes(race(": > $R/f", ALL_SUCCEED, holder, "<open f, lock>"));
        finds(race(": > $R/f", ALL_SUCCEED, holder, "test ! -e $R/held || <open f, try-lock>"));
    }

    @Test
    void aLockThatEndsInASocketIsAGapAndNoDeadlock() throws IOException {
        assertThat(hasAGap(race(": > $R/f", "true", "<open f, lock, send-away>", "<open f, lock>")))
                .contains("sent a locked descriptor");
    }

    @Test
    void aFailedChangeHasReadWhatMadeItFail() throws IOException {
        assumeTrue(explore(race(": > $R/f", ALL_SUCCEED, "<claim f>")).code() == 0, "needs user attributes on tmpfs");
        assertThat(passes(race(": > $R/f", "true", "<claim f>", "<claim f>"))).contains("in 2 schedules");
    }

    @Test
    void aScriptOutsideTheRootReadsItsInterpreterInside() throws IOException {
        String setup = "cp /bin/sh $R/sh; echo \"#!$R/sh\" > $O/tool; chmod +x $O/tool";

        assertThat(finds(race(setup, ALL_SUCCEED, "$O/tool", "<rename sh old, rename old sh>")))
                .contains("exec sh  ENOENT");
    }

    @Test
    void aRunningProgramCannotBeWritten() throws IOException {
        assertThat(finds(race("cp /bin/true $R/tool", "! grep busy $O/b.stdout", "$R/tool", "<edit tool>")))
                .contains("open tool  ETXTBSY");
        // The search itself must get there. If only a spot check does, it is a gap.
        passes(race("cp /bin/true $R/tool", "true", "$R/tool", "<edit tool>"));
    }

    @Test
    void aProgramThatIsOpenForWritingCannotBeRun() throws IOException {
        assertThat(finds(race("cp /bin/true $R/tool", "! grep busy $O/b.stderr", "<edit tool, close>", "$R/tool")))
                .contains("exec tool  ETXTBSY");
    }

    @Test
    void procGivesTheNameThatADirectoryHasNow() throws IOException {
        finds(race("mkdir $R/d", "! grep moved $O/a.stdout", "cd $R/d && readlink /proc/self/cwd", "<rename d moved>"));
    }

    @Test
    void aDirectoryThatIsMovedOutIsStillWatched() throws IOException {
        assertThat(finds(race(
                        "mkdir $R/d",
                        "! grep empty $O/a.stdout",
                        "<rename d $O/bin, rmdir $O/bin>",
                        "cd $R/d && : > f")))
                .contains("ENOTEMPTY");
        passes(race("mkdir $R/d", "true", "<rename d $O/bin, rmdir $O/bin>", "cd $R/d && : > f"));
    }

    @Test
    void aSecondNameFromTheSetUpLeadsToTheSameFile() throws IOException {
        String setup = "echo old > $R/f; ln $R/f $O/alias";

        finds(race(setup, "grep old $O/a.stdout", "<open f, read>", "<truncate $O/alias>"));
        passes(race(setup, "true", "<open f, read>", "<truncate f>"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"open-in-slash", "open-tree"})
    void theNewerWaysToOpenAreSteps(String open) throws IOException {
        finds(race(": > $R/f", ALL_SUCCEED, "<" + open + " f>", "<unlink f>"));
    }

    @Test
    void theKernelRefusesOneOfTwoByteLocksThatWaitForEachOther() throws IOException {
        String first = "<edit f, lock-byte 0, lock-byte 1>";
        String second = "<edit f, lock-byte 1, lock-byte 0>";

        passes(race(": > $R/f", "true", first, second));
        finds(race(": > $R/f", "! grep deadlock $O/a.stdout", first, second));
        finds(race(": > $R/f", "! grep deadlock $O/b.stdout", first, second));
    }

    @Test
    void waitingForOtherBytesIsNoCycle() throws IOException {
        passes(race(
                ": > $R/f", ALL_SUCCEED, "<edit f, lock-byte 0, lock-byte 1>", "<edit f, lock-byte 2, lock-byte 1>"));
    }

    @Test
    void eachCallGetsTheErrorsThatItCanGive() throws IOException {
        passes(race(": > $R/f", "cat $O/a.stdout >> seen", "<edit f, lock, seek-end, allocate>"), "--io-errors", "a");

        assertThat(Files.readAllLines(directory.resolve("seen")).stream()
                        .map(String::strip)
                        .filter(line -> line.contains(" ") && !line.endsWith("Bad file descriptor"))
                        .distinct())
                .containsExactlyInAnyOrder(
                        "edit Input/output error",
                        "edit Permission denied",
                        "edit Too many open files",
                        "lock No locks available",
                        "allocate Input/output error",
                        "allocate No space left on device");
    }

    @Test
    void aFullDiskStaysFull() throws IOException {
        Path race = race("", "echo \"f holds $(cat $R/f)\"; false", "<create f, write 1234, write 34, write 56>");

        assertThat(Ran.lockstep("replay", race, "--schedule", "a a:ENOSPC").out())
                .contains("(f holds 12)");
    }
}
