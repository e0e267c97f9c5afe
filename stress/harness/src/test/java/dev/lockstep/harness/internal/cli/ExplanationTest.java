package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.harness.internal.trace.Excerpt;
import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** What a finding says around its steps. */
@Tag("stress")
class ExplanationTest extends RaceFixture {
    private static final String ADD = "read n < $R/n; echo $((n + 1)) > $R/n";

    private String traceOf(String setup, String... actors) throws IOException {
        return explore(race(setup, "false", actors)).exits(1).out();
    }

    @Test
    void theRacingStepsAreMarkedAndSaidInOneSentence() throws IOException {
        Path race = race("", ALL_SUCCEED, "test -d $R/d || mkdir $R/d", "test -d $R/d || mkdir $R/d");

        assertThat(finds(race))
                .contains("The race (*): a found no d at 1, before b made it at 3.", " *1  stat d", " *3 ")
                .doesNotContain("*2 ");
        assertThat(RaceResult.fromJson(explore(race, "--json").out()).race())
                .isEqualTo("a found no d at 1, before b made it at 3");
    }

    @Test
    void aConflictThatDoesNotMatterIsNotBlamed() throws IOException {
        String look = "; test -e $R/other";

        assertThat(finds(race(
                        "echo 0 > $R/n",
                        "grep -x 2 $R/n",
                        "test -e $R/x; " + ADD + look + "; test -e $R/x",
                        "read n < $R/n; : > $R/x; echo $((n + 1)) > $R/n")))
                .containsPattern("The race .*: . (read|emptied) n at");
    }

    @Test
    void aFailureInEveryOrderBlamesNoRace() throws IOException {
        assertThat(traceOf("echo 0 > $R/n", ADD, ADD)).doesNotContain("The race");
    }

    @Test
    void dataProgramsAndEndingsAreShown() throws IOException {
        assertThat(traceOf("", "printf \"a\\033b and a good deal more than that\" > $R/f; cat $R/f $R/none"))
                .containsPattern("write f  \"a\\\\x1bb and a good de\"... *\n")
                .containsPattern("open f +cat\n")
                .contains("a: exit 1\n    cat: none: No such file or directory");
    }

    @Test
    void stepsHaveTheirTrueNames() throws IOException {
        assertThat(traceOf(
                        ": > $R/f; mkdir $R/d",
                        "cd $R/d; cd ..; : >> f; : > f; : > g; chmod 600 f; rmdir d; unlink g; "
                                + Calls.command("edit f, seek-end")))
                .contains(
                        "chdir d", "open f", "open+truncate f", "create g", "chmod f", "rmdir d", "unlink g", "seek f")
                .doesNotContain("create f", "delete", "read f");
    }

    @Test
    void likeStepsAreFolded() throws IOException {
        assertThat(traceOf("", "for n in 1 2 3 4 5 6 7 8 9; do : > $R/f$n; done"))
                .contains("create f1\n     (7 more like that)\n  9  create f9");
    }

    @Test
    void aWideTraceFitsAndKeepsItsEnds() throws IOException {
        String name = "$R/" + "x".repeat(200);

        String trace =
                traceOf("", "mv " + name + "a " + name + "b 2>&-; : > $R/a", ": > " + name + "c", ": > " + name + "d");

        assertThat(trace.lines().filter(line -> !line.startsWith("Replay")))
                .allMatch(line -> line.length() <= Excerpt.USUAL_WIDTH);
        assertThat(trace).contains("xb  ENOENT", "create xxx", "xd");
    }

    @Test
    void thePageIsRedAndJunitXmlHasTheFailure() throws IOException {
        Path race = race("echo 0 > $R/n", "grep -x 2 $R/n", ADD, ADD);

        explore(race, "--out", directory.resolve("page"), "--junit", directory.resolve("xml/race.xml"))
                .exits(1);

        assertThat(directory.resolve("page/index.html"))
                .content()
                .contains("Failed", ", before ")
                .doesNotContain("Findings to review");
        assertThat(directory.resolve("xml/race.xml")).content().contains("<failure", "Violated: check", "The race: ");
    }

    @Test
    void onATerminalProgressIsOneLineThatIsClearedAtTheEnd() {
        var shown = new StringWriter();
        try (var progress =
                new LiveProgress("race", new CommandLine(new Main()).setErr(new PrintWriter(shown)), true)) {
            progress.searching(7, Duration.ofSeconds(1), false);
            progress.finished(0);
            progress.searching(9, Duration.ofSeconds(2), false);
        }

        assertThat(shown.toString().split("\r\u001b\\[K", -1))
                .containsExactly("", "schedule 7, 1 s", "schedule 9, 2 s, bound 0 finished", "");
    }

    /** Version 1 folds no loop, so b would poll for ten thousand steps in each trial that holds a back. */
    @Test
    @Tag("stress")
    void aTrialInWhichAnActorPollsIsGivenUp() throws IOException {
        Path polls = directory.resolve("polls");
        Path race = race("", "false", ": > $R/ready", "until test -e $R/ready; do echo >> '" + polls + "'; done");

        Ran.lockstep("replay", race, "--schedule", "a b* a*").exits(1);

        assertThat(Files.readAllLines(polls)).as("polls in the trials").hasSizeBetween(1, 1000);
    }
}
