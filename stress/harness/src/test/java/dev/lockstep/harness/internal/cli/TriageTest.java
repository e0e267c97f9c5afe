package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("stress")
class TriageTest extends RaceFixture {
    private static final String BOTH = "test -d $R/x || mkdir $R/x || exit; test -d $R/y || mkdir $R/y";

    private Path twoRaces(String keys) throws IOException {
        return with(keys, race("", "! grep -qv ^0 $O/*.exit", BOTH, BOTH));
    }

    private static Path with(String keys, Path race) throws IOException {
        return Files.writeString(race, keys + "\n" + Files.readString(race));
    }

    @Test
    void keepGoingReportsEachRaceOnce() throws IOException {
        Path race = twoRaces("");

        assertThat(explore(race, "--keep-going").exits(1).out())
                .contains("Finding 2 of 2")
                .containsOnlyOnce("found no x")
                .containsOnlyOnce("found no y");
        assertThat(RaceResult.fromJson(explore(race, "--keep-going", "--json").out())
                        .further())
                .hasSize(1);
    }

    @Test
    void aKnownFindingHidesNoOther() throws IOException {
        assertThat(finds(twoRaces("known = 'found no y'"))).contains("found no x");
        assertThat(finds(twoRaces("known = 'found no x'"))).contains("found no y");
    }

    @Test
    void aPassCountsTheKnownFindings() throws IOException {
        assertThat(passes(twoRaces("known = ['found no x', 'found no y', 'mended long ago']")))
                .containsPattern("known finding \"found no x\" met [1-9]")
                .contains("\"mended long ago\" never met");
        explore(twoRaces("known = ''")).isRefused("would match every finding");
    }

    @Test
    void aFileHoldsOptionsAndWhatIsTypedWins() throws IOException {
        Path race = twoRaces("Preemptions = 0\nstall = '5s'\nkeep_going = false");

        assertThat(passes(race)).contains("0 preemptions, stalls up to 5 s");
        finds(race, "--preemptions", 1);
    }

    @Test
    void aBadOptionInAFileIsRefused() throws IOException {
        explore(twoRaces("preemptions = 'many'")).isRefused("--preemptions");
        explore(twoRaces("out = 'page'")).isRefused("unknown key");
        explore(twoRaces("ignore = '*.tmp'")).isRefused("needs observe");
        explore(Files.writeString(twoRaces(""), "preemptions = 1\n", StandardOpenOption.APPEND))
                .isRefused("must come above [actors]");
    }

    @Test
    void anActorThatStaysAliveKeepsItsLease() throws IOException {
        String holder = "exec 9< $R/lease; flock -s 9; test -e $R/data && echo holds";
        String sweep = "exec 9< $R/lease; flock -n 9 && rm $R/data; true";
        String setup = ": > $R/lease; : > $R/data";
        String check = "test -e $R/data || ! grep holds $O/a.stdout";

        finds(race(setup, check, holder, sweep));
        passes(with("stay = ['a']", race(setup, check, holder, sweep)));
        finds(with("stay = ['a']", race(setup, check, holder, "rm $R/data")));
    }

    @Test
    void waitingForItsLockIsADeadlock() throws IOException {
        String lock = "exec 9< $R/lease; flock 9";

        assertThat(finds(with("stay = 'a'", race(": > $R/lease", "true", lock, lock))))
                .contains("Deadlock: a stays alive, b waits at lock-ex lease");
    }
}
