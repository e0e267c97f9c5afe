package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class LivenessTest extends RaceFixture {
    @Test
    void aProcessCanBeSeenAliveAfterItsLastStep() throws IOException {
        finds(race(
                "",
                "! grep alive $O/b.stdout",
                "ln -s $$ $R/pid",
                "pid=$(readlink $R/pid) && kill -0 $pid && echo alive; true"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill -0 $pid", "test -d /proc/$pid", "cat /proc/$pid/comm"})
    void aProcessCanBeSeenAliveAfterItsLastLookForWork(String isAlive) throws IOException {
        String finding = finds(race(
                "",
                "test ! -e $R/job",
                "ln -s $$ $R/pid; test ! -e $R/job || rm $R/job",
                ": > $R/job; pid=$(readlink $R/pid) && " + isAlive + " || rm -f $R/job"));

        assertThat(finding).contains("access a process of a", "@exits");
    }

    @Test
    void andDeadJustAfterItsEnd() throws IOException {
        finds(race(
                "",
                "! grep dead $O/b.stdout",
                "sh -c \"ln -s \\$\\$ $R/pid\"; : > $R/done",
                "pid=$(readlink $R/pid) && ! kill -0 $pid && test ! -e $R/done && echo dead; true"));
    }

    @Test
    void aKilledActorLeavesNoProcessThatSeemsAlive() throws IOException {
        String check = "! grep alive $O/b.stdout";
        String holder = "sh -c \"exec 9> $R/lock; flock 9; echo \\$\\$ > $R/pid; : > $R/pid\"; true";
        String next = "exec 9> $R/lock; flock 9; read pid < $R/pid && kill -0 $pid && echo alive; true";

        passes(race(": > $R/pid", check, holder, next), "--kill", "a", "--preemptions", 0);
    }

    @Test
    void aProgramThatGoesByItsProcessIdGetsTheSameOneInEachRun() throws IOException {
        assumeTrue(OwnNamespace.ifPossible().isPresent(), "unshare cannot make a PID namespace here");
        String actor = "name=$(echo $(($$ % 99991)) | tr 0-9 a-j); : > $R/$name; echo >> $R/log";

        assertThat(passes(race("", "true", actor, actor))).contains("fixed process ids");
    }
}
