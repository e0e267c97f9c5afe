package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the search does not understand, or what shows that it understood wrongly, is never a pass. */
@Tag("stress")
class DistrustTest extends RaceFixture {
    @Test
    void aSystemCallThatTheDriverDoesNotKnowIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "<mkdir d, system-call 999>; true")))
                .contains("a: made system call 999, which the driver does not know");
    }

    @Test
    void aThreadThatNeverComesToRestIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "<spin, mkdir d>"))).contains("kept computing");
    }

    @ParameterizedTest
    @CsvSource({"cat /proc/locks, opened /proc/locks", "ls /proc, listed the processes"})
    void aViewOfTheOtherActorsInProcIsAGap(String look, String gap) throws IOException {
        assertThat(hasAGap(race("", "true", "<mkdir d>; " + look))).contains(gap);
    }

    @Test
    void signallingAnotherActorIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "ln -s $$ $R/pid", "kill -CONT $(readlink $R/pid)")))
                .contains("b: signalled, waited for or looked into a process of a");
    }

    @Test
    void aFileThatTwoActorsShareOutsideTheRootIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "<mkdir a>; echo x > $O/note", "<mkdir b>; test -e $O/note; true")))
                .contains("/note outside the root");
    }

    @Test
    void aCacheThatIsFilledOnceIsNot() throws IOException {
        String fill = "test -e cache || : > cache; ";

        passes(race("", "true", fill + "<mkdir a>", fill + "<mkdir b>"));
    }

    @Test
    void aGapIsToldAtOnceAndEndsALongSearch() throws IOException {
        String appends = "for n in 1 2 3 4 5 6 7 8 9 10 11 12; do echo; done >> $R/log";

        Ran ran = explore(race("", "true", "<system-call 999>; " + appends, appends), "--time", "12s")
                .exits(3);

        assertThat(ran.err()).contains("cannot pass: not modelled: a: made system call 999");
        assertThat(ran.out()).doesNotContain("budget");
    }

    @Test
    void actorsThatAllFailWithoutAChangeRacedNothing() throws IOException {
        assertThat(hasAGap(race("", "true", "<open x>", "<open y>"))).contains("nothing was raced", "a: exit 1 in 1");
    }

    @Test
    void aPassSaysHowEachActorEnded() throws IOException {
        Path race = race("", "true", "<mkdir d>", "<mkdir d>");

        assertThat(passes(race)).contains("\n  a: exit 0 in 1, exit 1 in 1\n  b: exit 0 in 1, exit 1 in 1");
        assertThat(RaceResult.fromJson(passes(race, "--json")).endings())
                .containsEntry("a", Map.of("exit 0", 1L, "exit 1", 1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cd $R; ./missing", "! missing-command", "missing-command | cat", "if true; then"})
    void aCheckThatCannotBeRunIsASetUpError(String check) throws IOException {
        explore(race("", check, "<mkdir d>")).isRefused("cannot run check");
    }

    @Test
    void aCheckWhoseProgramAnActorRemovesIsAFinding() throws IOException {
        finds(race("cp /bin/true $R/tool", "$R/tool", "<unlink tool>"));
    }

    @ParameterizedTest
    @CsvSource({"cd $R; ./missing, true", "cd $R; ./missing; true, true", "cd $R; ./missing, false"})
    void anActorThatNeverCanBeRunIsASetUpError(String actor, String check) throws IOException {
        explore(race("", check, "<mkdir d>", actor)).isRefused("actor b could not run its command");
    }

    @Test
    void anActorWhoseProgramAnotherRemovesIsAFinding() throws IOException {
        finds(race("cp /bin/true $R/tool", ALL_SUCCEED, "<unlink tool>", "$R/tool"));
    }

    @Test
    void aProcessThatExitsWhileItStartsThreadsEnds() throws IOException {
        passes(race("for n in $(seq 60); do <start-threads>; done", "true", "<mkdir d, start-threads>"));
    }
}
