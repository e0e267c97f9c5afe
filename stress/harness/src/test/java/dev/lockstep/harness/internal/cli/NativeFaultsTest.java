package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a kill can come, and what a full disk does. */
@Tag("stress")
class NativeFaultsTest extends RaceFixture {
    private static final String JOB = "echo work > $R/job";

    @Test
    void aKillCanComeBetweenAStepAndTheOutputAfterIt() throws IOException {
        String check = "test -e $R/job || grep work $O/a.stdout";

        assertThat(finds(race(JOB, check, "read j < $R/job; rm $R/job; echo $j"), "--kill", "a"))
                .contains("'@2 a*", "a:kill-early'");
        passes(race(JOB, check, "read j < $R/job; echo $j; rm $R/job"), "--kill", "a");
    }

    @Test
    void aKillCanComeBetweenAStepAndAChangeOutsideTheRoot() throws IOException {
        String check = "test -e $R/job || test -s $O/done";

        finds(race(JOB, check, "rm $R/job; echo yes > $O/done"), "--kill", "a");
        passes(race(JOB, check, "echo yes > $O/done; rm $R/job"), "--kill", "a");
    }

    @Test
    void outputThatCameBeforeAChangeOutsideIsNotTakenBackWithoutIt() throws IOException {
        passes(
                race(JOB, "test ! -e $O/done || grep said $O/a.stdout", "rm $R/job; echo said; : > $O/done"),
                "--kill",
                "a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"send-from src", "copy-from src", "write-vector abcdefgh"})
    void aFullDiskCutsEveryKindOfWriteShort(String write) throws IOException {
        Path race = race(
                "printf abcdefgh > $R/src",
                "test -e $R/src || ! grep -x abcd $R/dst",
                "<create dst, " + write + "> && rm $R/src");

        Ran found = explore(race, "--io-errors", "a").exits(1);

        assertThat(found.out()).contains("ENOSPC after a short write");
        Ran.lockstep("replay", race, "--schedule", found.schedule()).exits(1);
        // Version 1 refused the whole call.
        Ran.lockstep("replay", race, "--schedule", found.schedule().replace("@2 ", ""))
                .exits(0);
    }

    @Test
    void aDiskThatStaysFullRefusesTheFallbackToo() throws IOException {
        String save = "cd $R; echo newer > draft && mv draft f";
        String check = "grep -x -e old -e newer $R/f";

        assertThat(finds(race("echo old > $R/f", check, save + " || echo newer > f"), "--io-errors", "a"))
                .contains("a:full");
        passes(race("echo old > $R/f", check, save), "--io-errors", "a");
    }
}
