package dev.lockstep.harness.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.lockstep.harness.fixtures.Calls;
import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("stress")
class WeakenTest extends RaceFixture {
    private static final String ADD = "read n < $R/n; echo $((n+1)) > $R/n";
    private static final String IS_TWO = "test $(cat $R/n) = 2";
    private static final String ONE_WINS = "test $(cat $O/*.exit | grep -c '^0$') = 1";

    private static String locked(String file, String command) {
        return "exec 9> $R/" + file + "; flock 9; " + command;
    }

    /** Each guard without its users, and whether it was caught. Every schedule must replay. */
    private static Map<String, Boolean> guards(Path race, int exit, Object... options) throws IOException {
        Ran ran = explore(
                        race,
                        Stream.concat(Stream.of("--weaken", "--json"), Stream.of(options))
                                .toArray())
                .exits(exit);
        Map<String, Boolean> caught = new LinkedHashMap<>();
        for (RaceResult.Guard guard : RaceResult.fromJson(ran.out()).guards()) {
            caught.put(guard.guard().replaceFirst(", by .*", ""), guard.caught());
            if (Boolean.TRUE.equals(guard.caught())) {
                List<Object> replay = new ArrayList<>(List.of("replay", race, "--schedule", guard.schedule()));
                replay.addAll(List.of(options).contains("--stay") ? List.of(options) : List.of());
                Ran.lockstep(replay.toArray()).exits(1);
            }
        }
        return caught;
    }

    @Test
    void aLockThatTheCheckNeedsIsCaughtAndANeedlessOneIsNot() throws IOException {
        String actor = "exec 8> $R/spare; flock -s 8; " + locked("'my lock!'", ADD);
        Path race = race("echo 0 > $R/n", IS_TWO, actor, actor);

        assertThat(guards(race, 0))
                .as("the guards")
                .containsExactly(entry("shared flock on spare", false), entry("exclusive flock on my lock!", true));
        assertThat(passes(race, "--weaken"))
                .contains(
                        "caught      exclusive flock on my lock!, by a and b (flock)",
                        "@without=exclusive-flock:my+lock%21",
                        "either needless or untested");
    }

    @Test
    void aCheckThatNeedsNoGuardIsNoPass() throws IOException {
        Path race = race("echo 0 > $R/n", "true", locked("l", ADD), locked("l", ADD));

        assertThat(hasAGap(race, "--weaken")).contains("no guard was caught", "not caught  exclusive flock on l");
    }

    @Test
    void aSearchThatDoesNotFinishIsNeitherCaughtNorNot() throws IOException {
        String appends = locked("l", "for i in 1 2 3; do echo $i >> $R/f; done");
        Path race = race("", "true", appends, appends);
        long enough = RaceResult.fromJson(passes(race, "--json")).schedules() + 1;

        Ran ran = Ran.lockstep("explore", race, "--weaken", "--json", "--max-schedules", enough)
                .exits(3);

        assertThat(RaceResult.fromJson(ran.out()).guards()).singleElement().satisfies(guard -> {
            assertThat(guard.caught()).as("the verdict of an unfinished search").isNull();
            assertThat(guard.reason()).contains("budget ran out");
        });
    }

    @Test
    void withNoGuardOrNoPassTheVerdictIsThePlainOne() throws IOException {
        assertThat(passes(race("", "true", ": > $R/a", ": > $R/b"), "--weaken")).contains("No guard to turn off");
        assertThat(guards(race("echo 0 > $R/n", IS_TWO, locked("a", ADD), locked("b", ADD)), 1))
                .isEmpty();
        explore(race("", "true", ": > $R/a"), "--weaken", "--shard", "1/2").isRefused("only after a pass");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<create claim> | O_EXCL on claim",
                "<create-with-options claim> | O_EXCL on claim",
                "<overwrite draft.$$, rename-new draft.$$ claim> | RENAME_NOREPLACE on claim"
            })
    void anExclusiveNameIsTurnedOff(String actor, String guard) throws IOException {
        assertThat(guards(race("", ONE_WINS, actor, actor), 0)).as("the guards").containsExactly(entry(guard, true));
    }

    @Test
    void eachRangeOfAFileIsAGuardOfItsOwn() throws IOException {
        String actor = "<edit f, share-byte 7, lock-byte 0, write one, write two>";

        assertThat(guards(race("", "grep -qx onetwoonetwo $R/f", actor, actor), 0))
                .containsExactly(
                        entry("shared fcntl lock on f, byte 7", false),
                        entry("exclusive fcntl lock on f, byte 0", true));
    }

    /** Only the shared lock keeps b out. An exclusive one that stayed in its place would hide that. */
    @Test
    void aSharedLockThatIsOffStillEndsTheExclusiveOneBeforeIt() throws IOException {
        Path race = race(
                ": > $R/f",
                "grep -q unavailable $O/b.stdout",
                "exec <edit f, lock-byte 0, share-byte 0, overwrite ready>",
                "if test -e $R/ready; then <edit f, try-ofd 0>; else echo unavailable; fi; true");

        assertThat(guards(race, 0, "--stay", "a"))
                .as("the guards")
                .containsEntry("shared fcntl lock on f, byte 0", true);
    }

    @Test
    void syncsAreGuardsOnlyUnderPowerLoss() throws IOException {
        Path race = race(
                "echo old > $R/f", "grep -qx -e old -e new $R/f", "echo new > $R/t; sync $R/t; mv $R/t $R/f; sync $R");

        assertThat(guards(race, 0, "--power-loss"))
                .as("the guards")
                .containsEntry("fsync on t", true)
                .containsEntry("fsync on .", false);
        assertThat(explore(race, "--weaken", "--json").out()).doesNotContain("fsync");
    }

    @Test
    void aWriteThatSyncsItselfIsAGuard() throws IOException {
        Path race = race(
                "printf old > $R/f; : > $R/t",
                "grep -qx -e old -e new $R/f",
                "<create-synced t, write new, rename t f>");

        assertThat(guards(race, 0, "--power-loss")).containsExactly(entry("O_SYNC on t", true));
    }

    @Test
    void aNameThatDiffersInEachRunIsOneGuardAndHidesNoOther() throws IOException {
        String actor = "<create $$>; <create draft.$$>; <create claim>";

        assertThat(guards(race("", ONE_WINS, actor, actor), 0))
                .as("the guards")
                .containsOnly(
                        entry("O_EXCL on *", false), entry("O_EXCL on draft.*", false), entry("O_EXCL on claim", true));
    }

    @Test
    void twoLocksThatStandInForEachOtherAreNotOneGuard() throws IOException {
        String actor = "exec 8> $R/lock100; flock 8; " + locked("lock200", ADD);

        assertThat(guards(race("echo 0 > $R/n", IS_TWO, actor, actor), 3))
                .containsOnly(entry("exclusive flock on lock100", false), entry("exclusive flock on lock200", false));
    }

    @Test
    void aLockThatCanOnlyFailIsNoGuard() throws IOException {
        assertThat(guards(race(": > $R/f", "true", "<open f, lock-byte 0>; : > $R/g"), 0))
                .isEmpty();
    }

    /** Serial runs with the guard off would overwrite too, and so agree with the race. */
    @Test
    void serialRunsKeepTheirGuards() {
        Ran ran = Ran.lockstep(
                "race",
                "--weaken",
                "--max-schedules",
                500,
                Calls.command("create f, write a, close") + " && echo a >> log",
                Calls.command("create f, write a, close") + " && echo b >> log");

        assertThat(ran.exits(0).out()).contains("\ncaught      O_EXCL on f");
    }
}
