package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search whose actors did not do their work has raced nothing. */
@Tag("stress")
class VacuityTest extends RaceFixture {
    @Test
    void actorsThatAllFailAfterAChangeRacedNothing() throws IOException {
        assertThat(hasAGap(race("", "true", "<mkdir x>; false", "<mkdir y>; false")))
                .contains("nothing was raced");
    }

    @Test
    void anActorThatOnlyEverComplainsAndMeetsNobodyIsAGap() throws IOException {
        assertThat(hasAGap(race("", "true", "<mkdir d>", "cat $R/typo")))
                .contains("b failed in every schedule", "typo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"test -e $R/never", "cat $R/d/never"})
    void oneWhoseFailureMayBeAnAnswerIsNot(String actor) throws IOException {
        assertThat(passes(race("", "true", "<mkdir d>", actor))).contains("b: exit 1 in");
    }

    @Test
    void aProgramThatALauncherCannotFindIsASetUpError() throws IOException {
        explore(race("", "true", "<mkdir d>", "flock $R/lock ./typo")).isRefused("actor b could not run its command");
        explore(race("", "flock $R ./typo", "<mkdir d>")).isRefused("cannot run check");
    }

    @Test
    void anActorThatDoesItsWorkAfterAMissingCommandHasRun() throws IOException {
        assertThat(passes(race("", "test -e $R/x", "missing-command; : > $R/x")))
                .contains("a went on after", "missing-command");
    }

    @Test
    void aReplayPrintsItsGapsAndPasses() throws IOException {
        Path race = race("", "true", "<mkdir d, system-call 999>");

        assertThat(Ran.lockstep("replay", race, "--schedule", "a*").exits(0).out())
                .contains("not modelled: a: made system call 999");
    }
}
