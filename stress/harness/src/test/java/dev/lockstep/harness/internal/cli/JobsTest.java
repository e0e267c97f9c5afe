package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class JobsTest extends RaceFixture {
    private static final String APPENDS = "for i in 1 2 3; do echo $i; done >> $R/log";
    private static final String SIX_LINES = "[ $(wc -l < $R/log) = 6 ]";

    private static void assertSameForAnyJobs(Path race, int code, Object... options) {
        List<Ran> runs = Stream.of(1, 3)
                .map(jobs -> explore(
                                race,
                                Stream.concat(Stream.of("--jobs", jobs), Stream.of(options))
                                        .toArray())
                        .exits(code))
                .toList();

        assertThat(runs.get(1).out())
                .as("the result of three jobs")
                .isEqualTo(runs.get(0).out());
        assertThat(runs.get(1).err()).doesNotContain("one job at a time");
    }

    @Test
    void aPassHasTheSameSchedulesWithAnyJobs() throws IOException {
        assertSameForAnyJobs(race("", SIX_LINES, APPENDS, APPENDS), 0);
    }

    @Test
    void aFindingIsTheSameWithAnyJobs() throws IOException {
        assertSameForAnyJobs(
                race("", "[ $(tr -d '\\n' < $R/log) != 415263 ]", APPENDS, APPENDS.replace("1 2 3", "4 5 6")), 1);
    }

    @Test
    void faultsCutsAndLoopsAreTheSameWithAnyJobs() throws IOException {
        String locked =
                "for i in 1 2 3 4 5 6; do mkdir $R/lock 2>/dev/null && break; sleep 1; done; echo x >> $R/log; rmdir $R/lock";

        assertSameForAnyJobs(race("", "true", locked, locked), 0, "--preemptions", 1);
        assertSameForAnyJobs(
                race("", "true", "echo x >> $R/log", "echo y >> $R/log"), 0, "--kill", "a", "--power-loss");
    }

    @Test
    void aFileThatHoldsTheRootsPathIsNoDifferenceBetweenJobs() throws IOException {
        String names = "echo $R >> $R/log; echo $R >> $R/log; echo $R > $R/";

        assertSameForAnyJobs(
                race("", "[ $(sort -u $R/log) = $R ] && [ $R/log -nt /bin/sh ]", names + "a", names + "b"), 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"setup", "actor", "check"})
    void stateInAFixedPlaceGetsOneJob(String who) throws IOException {
        Path fixed = directory.resolve("fixed");
        String keeps = "echo $R > " + fixed + "; read mine < " + fixed + "; [ $mine = $R ] || exit; ";
        Path race = race(
                who.equals("setup") ? keeps : "",
                (who.equals("check") ? keeps : "") + ALL_SUCCEED,
                (who.equals("actor") ? keeps : "") + APPENDS,
                APPENDS);

        assertThat(explore(race, "--jobs", 3).exits(0).err())
                .as("the progress")
                .contains("one job at a time, since schedules would share " + fixed.toRealPath());
    }

    @Test
    void aFixedPlaceThatOnlyALateScheduleUsesStartsTheSearchAgainWithOneJob() throws IOException {
        Path fixed = directory.resolve("fixed");
        String late = "[ $(tr -d '\\n' < $R/log) != 451236 ] || echo >> " + fixed;

        Ran ran = explore(race("", late, APPENDS, APPENDS.replace("1 2 3", "4 5 6")), "--jobs", 3)
                .exits(0);

        assertThat(ran.err()).as("the progress").contains("one job at a time");
        assertThat(ran.out()).contains("no finding in 40 schedules");
    }

    @ParameterizedTest
    @ValueSource(strings = {"flock -n 9 9< LOCK", "ls /proc > /dev/null", "mkdir LOCK.d; rmdir LOCK.d"})
    void aCheckThatCouldMeetAnotherJobGetsOneJob(String check) throws IOException {
        Path lock = Files.createFile(directory.resolve("lock"));

        assertThat(explore(race("", check.replace("LOCK", lock.toString()), APPENDS, APPENDS), "--jobs", 2)
                        .exits(0)
                        .err())
                .contains("one job at a time");
    }

    @Test
    void aDatagramIsAGapFromAnActorAndGetsOneJobFromACheck() throws IOException {
        try (var server = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            String sends = "<datagram " + server.getLocalPort() + ">; ";

            assertThat(hasAGap(race("", "true", sends + "echo > $R/f", "echo > $R/f")))
                    .contains("talked to a server at port " + server.getLocalPort());
            assertThat(explore(race("", sends, APPENDS, APPENDS), "--jobs", 2)
                            .exits(0)
                            .err())
                    .contains("one job at a time");
        }
    }

    @Test
    void anActorThatLocksAFileElsewhereGetsOneJob() throws IOException {
        Path lock = Files.createFile(directory.resolve("lock"));
        Path race = race("", ALL_SUCCEED, "exec 9< " + lock + "; flock -n 9 || exit; " + APPENDS, APPENDS);

        assertThat(explore(race, "--jobs", 2).exits(0).err()).contains("one job at a time");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, 257})
    void aNumberOfJobsOutOfRangeIsRefused(int jobs) throws IOException {
        explore(race("", "true", APPENDS), "--jobs", jobs).isRefused("number of jobs");
    }
}
