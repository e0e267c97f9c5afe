package dev.lockstep.harness.internal.cli;

import static dev.lockstep.harness.internal.cli.Ran.lockstep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import dev.lockstep.report.RaceResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsPtrace.class)
class ExamplesTest {
    /** With no time limit, so that a slow machine gets the same verdict. */
    private static Ran explore(String example, Object... options) {
        var arguments = new ArrayList<Object>(List.of("explore", file(example), "--max-schedules", 10_000));
        arguments.addAll(List.of(options));
        return lockstep(arguments.toArray());
    }

    private static Ran replay(String example, String schedule) {
        return lockstep("replay", file(example), "--schedule", schedule);
    }

    private static String file(String example) {
        return "../examples/native/" + example + ".toml";
    }

    @Test
    void checkThenMkdirLosesARaceThatMkdirThenCheckDoesNot() {
        assertThat(explore("mkdir/race").exits(1).out()).contains("mkdir cache  EEXIST");
        assertThat(explore("mkdir/fixed").exits(0).out()).contains(", exhausted");
    }

    @Test
    @Tag("stress")
    void aFailureReplaysAHundredTimesOutOfAHundred() {
        Ran found = explore("mkdir/race").exits(1);
        String trace = found.out().substring(found.out().indexOf("\n\n"));

        for (int time = 0; time < 100; time++) {
            assertThat(replay("mkdir/race", found.schedule()).exits(1).out()).endsWith(trace);
        }
    }

    @Test
    @Tag("stress")
    void unlinkingALockFileLetsTwoActorsIn() {
        assertThat(explore("unlinked-lock/race").exits(1).out()).contains("three increments gave", "unlink lock");
        assertThat(explore("unlinked-lock/fixed").exits(0).out()).contains(", exhausted");
    }

    @Test
    @Tag("stress")
    void gitPruneRemovesTheObjectsOfACommitInProgress() {
        Ran found = explore("git-prune/race", "--preemptions", 1).exits(1);

        assertThat(found.out()).contains("unlink .git/objects/", "steps that changed nothing are left out");
        replay("git-prune/race", found.schedule()).exits(1);
        replay("git-prune/fixed", found.schedule()).exits(0);
    }

    @Test
    @Tag("stress")
    void gitPruneWithAGracePeriodIsSafe() {
        assumeTrue(Exploration.isDeep(), "runs with -Dlockstep.depth=deep");

        assertThat(explore("git-prune/fixed", "--preemptions", 1).exits(0).out())
                .contains("exhausted (1 preemption, stalls up to 30 s");
    }

    @Test
    void theBenchmarkPairPassesASchedule() {
        assertThat(replay("append/race", "a*3 b*3").exits(0).out())
                .contains("write log", "no finding in this schedule");
    }

    @Test
    void aSaveWithNoSyncLosesTheFileInAPowerCut() {
        explore("save/race").exits(0);
        assertThat(explore("save/race", "--power-loss").exits(1).out()).contains("lost: the data of config");
        explore("save/fixed", "--power-loss").exits(0);
    }

    /** The guards that are caught, without their users. */
    private static List<String> caughtInSqlite(String example) throws Exception {
        assumeTrue(new ProcessBuilder("sh", "-c", "command -v sqlite3").start().waitFor() == 0, "needs sqlite3");
        return RaceResult.fromJson(explore("sqlite/" + example, "--weaken", "--json")
                        .exits(0)
                        .out())
                .guards()
                .stream()
                .filter(guard -> Boolean.TRUE.equals(guard.caught()))
                .map(guard -> guard.guard().replaceFirst(", by .*", ""))
                .toList();
    }

    @Test
    @Tag("stress")
    void aTransferInSqliteNeedsEachOfItsSyncs() throws Exception {
        assertThat(caughtInSqlite("syncs"))
                .map(guard -> guard.replaceFirst("f(data)?sync on ", ""))
                .containsExactly("db-journal", ".", "db");
    }

    @Test
    @Tag("stress")
    void twoUpdatesInSqliteNeedItsReservedByte() throws Exception {
        assumeTrue(Exploration.isDeep(), "runs with -Dlockstep.depth=deep");

        assertThat(caughtInSqlite("locks")).containsExactly("exclusive fcntl lock on db, byte 1073741825");
    }
}
