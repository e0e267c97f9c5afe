package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.internal.cli.Ran.lockstep;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code lockstep race}, and serial runs as the oracle. */
@Tag("stress")
class OneLineTest extends RaceFixture {
    private static final String ADD = "read n < n; echo $((n + 1)) > n";

    private static Ran oneLine(Object... arguments) {
        return lockstep(Stream.concat(Stream.of("race", "--max-schedules", 5000), Stream.of(arguments))
                .toArray());
    }

    @Test
    void aLostUpdateShowsTheNearestSerialOutcomeAndReplays() {
        Ran found = oneLine("--setup", "echo 0 > n", ADD, ADD).exits(1);

        assertThat(found.out())
                .contains(
                        "no serial order leaves n like this",
                        "The nearest is a then b",
                        "n, line 1: \"1\\n\" here, \"2\\n\" there",
                        "Replay: lockstep race --setup 'echo 0 > n' '" + ADD + "' '" + ADD + "' --schedule");
        assertThat(oneLine("--setup", "echo 0 > n", ADD, ADD, "--schedule", found.schedule())
                        .exits(1)
                        .out())
                .isEqualTo(found.out());
    }

    @Test
    void anEndOfEitherSerialOrderIsRight() {
        oneLine("echo a >> log", "echo b >> log").exits(0);
    }

    @Test
    void theCommandsRunInACopyOfTheFolder() throws IOException {
        Path start = Files.createDirectory(directory.resolve("it's a start"));
        Files.writeString(start.resolve("n"), "0\n");

        oneLine("--from", start, ADD, ADD).exits(1);
        assertThat(start.resolve("n")).hasContent("0");
        oneLine("--from", directory.resolve("none"), ADD).isRefused("is no folder");
    }

    @Test
    void aCommandThatFailedMayBeLeftOut() {
        oneLine(
                        "--setup",
                        "echo 0 > n",
                        "mkdir lock || exit; " + ADD + "; rmdir lock",
                        "mkdir lock || exit; " + ADD + "; rmdir lock")
                .exits(0);
    }

    @Test
    void oneThatSucceededMayNot() {
        oneLine(
                        "--setup",
                        "echo 0 > n",
                        "mkdir lock || exit 0; " + ADD + "; rmdir lock",
                        "mkdir lock || exit 0; " + ADD + "; rmdir lock")
                .exits(1);
    }

    @Test
    void oneThatIsKilledMustHaveDoneAllOrNothing() {
        oneLine("--kill", "a", "--setup", "echo 0 > n", ADD).exits(1);
        oneLine("--kill", "a", "--setup", "echo 0 > n", "--ignore", "*.tmp", "echo 1 > n.tmp; mv n.tmp n")
                .exits(0);
    }

    @Test
    void whatObservePrintsIsTheOutcome() {
        String[] commands = {"echo a >> log; echo a >> log", "echo b >> log"};

        oneLine(commands[0], commands[1]).exits(1);
        oneLine("--observe", "sort log", commands[0], commands[1]).exits(0);
        oneLine("--observe", "sort lgo", commands[0], commands[1]).isRefused("observe exited with code 2");
    }

    @Test
    void serialRunsThatDifferByThemselvesGiveNoVerdict() {
        assertThat(oneLine("date > stamp", ": > other").exits(3).out())
                .contains("two runs of a then b differ already", "stamp, line 1", "--observe");
    }

    @Test
    void aCommandsOwnThreadsMayEndEitherWay() {
        oneLine("echo 1 >> log & echo 2 >> log; wait", ": > other").exits(0);
    }

    @Test
    void aSerialRunWaitsOutASleep() {
        oneLine("--setup", "echo 0 > n", "read n < n; sleep 100; echo $((n + 1)) > n", ADD)
                .exits(1);
    }

    @Test
    void whatRanCanBeSavedAndRunAgain() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("start")).resolve("n"), "0\n");
        Path file = directory.resolve("saved.toml");
        String quoted = "echo \"it's\" > /dev/null\n" + ADD;

        Ran found = oneLine("--from", directory.resolve("start"), "--preemptions", 1, "--save", file, quoted, ADD)
                .exits(1);

        assertThat(file).content().contains("from = 'start'", "preemptions = '1'");
        assertThat(lockstep("explore", file).exits(1).out()).isEqualTo(found.out());
        oneLine("--save", file, ADD).isRefused("exists already");
    }

    @Test
    void tooManyCommandsAreRefused() {
        oneLine("a", "b", "c", "d", "e", "f").isRefused("up to 5 commands");
    }

    @Test
    void anActorStaysAliveInTheSerialRunsToo() {
        String claim = "exec 9> l; if flock -n 9; then echo x >> w; fi";

        oneLine("--stay", "a", claim, claim).exits(0);
    }

    @Test
    void aKnownDifferenceHidesNoOther() {
        String logged = "echo in >> log; " + ADD + "; echo out >> log";

        assertThat(oneLine("--setup", "echo 0 > n", "--preemptions", 1, "--known", "leaves log like", logged, logged)
                        .exits(1)
                        .out())
                .contains("leaves log and n like this");
    }

    @Test
    void largeFilesAreComparedToo() {
        oneLine("--setup", "truncate -s 300K f", "printf a 1<> f; printf a >> f", "printf b 1<> f; printf b >> f")
                .exits(1);
    }

    @Test
    void globsAreTakenAsPeopleTypeThem() {
        oneLine("--ignore", "./d/", "mkdir d; date > d/stamp", ": > other").exits(0);
        oneLine("--ignore", "[", ADD).isRefused("--ignore: [ is no glob");
    }

    @Test
    void anObserverThatPrintsNothingGetsAWarning() {
        assertThat(oneLine("--observe", "cat f >&2", "echo > f").exits(0).err()).contains("never printed anything");
    }

    @Test
    void aControlCharacterSurvivesInTheReplayLine() {
        assertThat(Output.shellWord("it's\u001b")).isEqualTo("'it'\\''s'\"$(printf '\\033')\"''");
    }
}
