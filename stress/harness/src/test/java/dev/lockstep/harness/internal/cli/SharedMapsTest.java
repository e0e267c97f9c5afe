package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.fixtures.Waits.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class SharedMapsTest extends RaceFixture {
    private Path bothAdd(String words) throws IOException {
        String actor = "exec " + command("map m, " + words);
        return race(
                "truncate -s 64 $R/m; " + command("map m, make-mutex"),
                "[ $(" + command("map m, peek, print") + ") = 2 ]",
                actor,
                actor);
    }

    @Test
    void anUpdateIsLostAcrossASystemCall() throws IOException {
        finds(bothAdd("peek, call, poke"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleep 1", "look x", "thread look y, join, call"})
    void soItIsAcrossOtherKinds(String call) throws IOException {
        finds(bothAdd("peek, " + call + ", poke"));
    }

    @Test
    void betweenTwoCallsItIsAtomicAndThePassSaysSo() throws IOException {
        assertThat(passes(bothAdd("peek, poke"))).contains("maps at system-call granularity");
    }

    @Test
    void aMutexInTheMapBlocksAndWakes() throws IOException {
        passes(bothAdd("enter, peek, call, poke, leave"));
    }

    @Test
    void oneThatIsNeverGivenBackIsADeadlock() throws IOException {
        assertThat(finds(bothAdd("enter, peek, poke"))).contains("Deadlock", "waits at lock-ex m");
    }

    @Test
    void aMapKeepsItsLockUntilItIsUnmapped() throws IOException {
        passes(bothAdd("flock, close, peek, call, poke, unmap, look x"));
    }

    @Test
    void aTimedWaitBesideThreadsIsAGap() throws IOException {
        assertThat(hasAGap(bothAdd("thread futex 1e9, peek, futex 0.005, poke")))
                .contains("slept in a program with threads");
    }

    @Test
    void whoWritesFirstIsAConflict() throws IOException {
        String actor = "exec " + command("map m, peek, poke, print");

        assertThat(passes(race("truncate -s 64 $R/m", "true", actor, actor))).doesNotContain("in 1 schedule,");
    }
}
