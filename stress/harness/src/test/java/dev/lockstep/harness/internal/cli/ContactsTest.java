package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Kin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The processes and threads of one actor can tell the order of their steps by ways that are no steps. */
@Tag("stress")
class ContactsTest extends RaceFixture {
    private static final String[] EVERY_ORDER = {"123", "132", "213", "231", "312", "321"};
    private static final String[] EVERY_MOMENT =
            IntStream.rangeClosed(0, 12).mapToObj(Integer::toString).toArray(String[]::new);

    /** What the program learns goes where no spot check looks, so that the search has to come to each order. */
    private void assertLearns(String way, String... outcomes) throws IOException {
        Path learnt = Files.createFile(directory.resolve("learnt"));
        passes(race("", "echo >> " + learnt, "exec " + Kin.command(way) + " 3>> " + learnt), "--stall", 0, "--jobs", 1);

        assertThat(List.of(Files.readString(learnt).split("\n")))
                .as("what was learnt by " + way)
                .containsOnly(outcomes);
    }

    @Test
    void waitGivesChildrenInTheOrderOfTheirEnds() throws IOException {
        assertLearns("wait", EVERY_ORDER);
    }

    @Test
    void outputHasTheOrderOfItsWrites() throws IOException {
        assertLearns("print", EVERY_ORDER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nohang", "sigchld"})
    void aChildCanEndBetweenAnyTwoStepsOfItsParent(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @Test
    void aSignalCanComeBetweenAnyTwoSteps() throws IOException {
        assertLearns("kill", EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pipe", "socket"})
    void aMessageCanComeBetweenTwoLooks(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "exit"})
    void soCanTheEndOfAPipe(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fifo", "flags", "epoll", "pidfd"})
    void soCanAnyOtherChangeOfAChannel(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lock", "sigio"})
    void soCanWhatNoCallShows(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @Test
    void soCanAChangeOfWhatThreadsShare() throws IOException {
        assertLearns("umask", EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"outside", "folder"})
    void soCanAChangeOutsideTheRoot(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"seek", "seek-end", "thread-seek"})
    void soCanAMoveOfASharedOffset(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "read-outside", "thread-read"})
    void twoReadersOfOneOpenFileTakeEachOthersBytes(String way) throws IOException {
        assertLearns(way, EVERY_MOMENT);
    }

    @Test
    void theEndOfACommandConcernsOnlyItsOwnJob() throws IOException {
        String job = "for n in a b c; do touch $R/%s$n; done";

        assertThat(Counting.schedulesOf(
                        passes(race("", "true", job.formatted("x") + " & " + job.formatted("y") + " & wait"))))
                .isLessThan(10);
    }
}
