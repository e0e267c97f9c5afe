package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Waits;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --power-loss}, and the calls by which a native program makes something durable. */
@Tag("stress")
class PowerLossTest extends RaceFixture {
    private static final String KEEPS_ITS_WORD = "! grep -q saved $O/a.stdout || grep -q 1 $R/f";

    private Path saving(String command) throws IOException {
        return race("head -c 8192 /dev/zero > $R/f", KEEPS_ITS_WORD, "cd $R; " + command + " && echo saved");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 1 >> f; sync f",
                "echo 1 >> f; sync -d f",
                "echo 1 >> f; sync -f .",
                "echo 1 >> f; sync -f $O",
                "echo 1 >> f; sync",
                "echo 1 | dd of=f oflag=sync conv=notrunc status=none",
                "echo 1 | dd of=f oflag=dsync conv=notrunc status=none"
            })
    void theseMakeDataSafe(String command) throws IOException {
        assertThat(passes(saving(command), "--power-loss")).contains("posix power cuts in");
    }

    @ParameterizedTest
    @ValueSource(strings = {"open f, write-synced", "open f, write-same, write-synced", "map f, mark-map, sync-map 0"})
    void andSoDoThese(String words) throws IOException {
        passes(saving(Waits.command(words)), "--power-loss");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "append f 1",
                "append f 1, open f, start-sync",
                "map f, mark-map, call",
                "map f, mark-map, start-map-sync",
                "map f, mark-map, sync-map 4096",
                "map f, write-other-synced, mark-map",
                "map f, link f, mark-map"
            })
    void theseDoNot(String words) throws IOException {
        assertThat(finds(saving(Waits.command(words)), "--power-loss")).contains("the data of f");
    }

    @Test
    void theModelIsNamedInAnyLetterCaseAndIsNotTakenFromTheFile() throws IOException {
        Path race = race("echo old > $R/f", "grep -qxE \"old|new\" $R/f", "echo new > $R/g; mv $R/g $R/f");

        assertThat(passes(race, "--power-loss=Ext4")).contains("ext4 power cuts");
        Ran.lockstep("explore", "--power-loss", race).exits(1);
        Ran.lockstep("explore", race, "--power-loss=fat").exits(2);
    }

    @Test
    void anActorThatHadNotEndedHasExitCode137() throws IOException {
        assertThat(finds(race("", "cat $O/a.exit; grep -qx 0 $O/a.exit", "<create x>"), "--power-loss"))
                .contains("(137)", "lost: nothing");
    }

    @Test
    void aPromiseInAFileOutsideTheRootCounts() throws IOException {
        Path race =
                race("", "test ! -e $O/promise || test -e $R/x", "<create x>; test -e $R/y; : > $O/promise; sync $R");

        assertThat(finds(race, "--power-loss")).contains("@outside");
    }

    @Test
    void aFileWithNoNameYetNeedsASyncToo() throws IOException {
        assertThat(finds(
                        race("", "test ! -e $R/f || test -s $R/f", "<nameless ., write x, name-it f>"), "--power-loss"))
                .contains("the data of f");
    }

    @Test
    void aFileThatIsWrittenAfterItsUnlinkCanComeBackSo() throws IOException {
        finds(race(": > $R/f", "! grep -q secret $R/f", "exec 3> $R/f; rm $R/f; echo secret >&3"), "--power-loss");
    }

    @Test
    void aFolderThatWasMovedOutComesBackWhole() throws IOException {
        passes(
                race(
                        "mkdir -p $R/d/e; echo 1 > $R/d/e/f; ln -s e/f $R/d/l",
                        "test ! -e $R/d || grep 1 $R/d/l",
                        "mv $R/d $O/trash"),
                "--power-loss");
    }

    @Test
    void aFileThatIsMovedInIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "echo 1 > $O/draft; mv $O/draft $R/f"), "--power-loss"))
                .contains("f came from outside the root");
    }

    @Test
    void aFileThatIsTooLargeIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "truncate -s 65M $R/f"), "--power-loss"))
                .contains("f is over 64 MiB");
    }

    @Test
    void recordingAFileDoesNotCountAsReadingIt() throws IOException {
        passes(
                race(
                        "",
                        "! grep read $O/a.stdout",
                        "echo 1 > $R/f; find $R/f -newerat \"$(stat -c %y $R/f)\" -printf read"),
                "--power-loss");
    }

    @Test
    void theModeOfAFileWithNoNameNeedsASync() throws IOException {
        String check = "test ! -e $R/f || (grep 1 $R/f && test -x $R/f)";

        finds(race("", check, Waits.command("nameless, write-same, sync, make-executable, name-it f")), "--power-loss");
        passes(
                race("", check, Waits.command("nameless, write-same, make-executable, sync, name-it f")),
                "--power-loss");
    }

    @Test
    void statesThatDifferOnlyInTheOrderOfTimesAreBothChecked() throws IOException {
        finds(
                race(
                        "cd $R; echo 1 > out; echo 1 > src",
                        "cd $R; cmp src out || test src -nt out",
                        "cd $R; echo 2 1<> src; sync src; echo 1 1<> out; echo 2 1<> out; sync out"),
                "--power-loss");
    }

    @Test
    void whatNoStepChangedOfALinkSurvives() throws IOException {
        passes(
                race(
                        "ln -s x $R/l; touch -h -d @1000 $R/l",
                        "find $R -type l ! -newermt @1001 | grep .",
                        "mv $R/l $R/m"),
                "--power-loss");
    }

    @Test
    void aPromiseInAMapBesideTheRootIsAGap() throws IOException {
        assertThat(hasAGap(
                        race("truncate -s 64 $O/m", "true", Waits.command("append f 1, map ../out/m, poke")),
                        "--power-loss"))
                .contains("mapped a file beside the root");
    }
}
