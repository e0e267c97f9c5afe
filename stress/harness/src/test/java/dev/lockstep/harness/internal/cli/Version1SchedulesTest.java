package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each schedule here was printed by the first release. Today's search of the same race has more steps, or fewer faults. */
@Tag("stress")
class Version1SchedulesTest extends RaceFixture {
    private static final String SETUP = "cp /bin/true $R/tool; ln $R/tool $O/alias";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $R/tool; <mkdir x, mkdir x/y>                            | a*2 b* a* | @2 a*3 b* a*
            <edit tool, close, mkdir x, mkdir x/y>                   | a*2 b* a* | @2 a*3 b* a*
            <nameless ., lock, name-it f, close, mkdir x, mkdir x/y> | a*3 b* a* | @2 a*5 b* a*
            <stat $O/alias, open-tree tool, mkdir x, mkdir x/y>      | a b* a*   | @2 a*3 b* a*
            """)
    void aNativeScheduleStillFails(String actor, String released, String today) throws IOException {
        Path race = race(SETUP, "test -e $R/x/y", actor, "<rmdir x>");

        Ran replayed = Ran.lockstep("replay", race, "--schedule", released).exits(1);

        assertThat(replayed.out()).contains("mkdir x/y  ENOENT");
        assertThat(replayed.schedule()).isEqualTo(released);
        assertThat(explore(race).exits(1).schedule()).isEqualTo(today);
    }

    @Test
    void soDoesOneWithAnErrorThatNoSearchInjectsAnyMore() throws IOException {
        Path race = race(SETUP, "! grep 'lock Input' $O/a.stdout", "<open tool, lock>", "<rmdir x>");

        Ran.lockstep("replay", race, "--schedule", "a a:EIO a* b*").exits(1);
        passes(race, "--io-errors", "a");
    }
}
