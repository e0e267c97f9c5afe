package dev.lockstep.harness.internal.ptrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Pending;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockCallsTest extends DriverFixture {
    private static final String TAKE = "exec 9> $R/lock; flock 9; ";

    private ActorProcess blockedWaiter() {
        var waiter = start(TAKE);
        runUntil(waiter, "lock-ex lock");
        assertThat(step(waiter)).isEqualTo("lock-ex lock blocked");
        return waiter;
    }

    @ParameterizedTest
    @CsvSource({
        "flock -u 9, unlock lock",
        "exec 9>&-, close lock",
        "exec 9> /dev/null, close lock",
        "exit, exit",
        "kill -TERM $$, exit",
        "flock -s 9, unlock lock"
    })
    void everyWayOfReleasingALockIsAStep(String command, String release) {
        var holder = start(TAKE + ": > $R/held; " + command);
        runUntil(holder, "create held");
        holder.grant();
        var waiter = blockedWaiter();

        assertThat(next(holder)).isEqualTo(release);
        assertThat(step(waiter)).isEqualTo("lock-ex lock blocked");
        holder.grant();

        assertThat(step(waiter)).isEqualTo("lock-ex lock ok");
        assertThat(holder.takeUnmodelled()).isEmpty();
    }

    @Test
    void childrenThatInheritALockComeAndGoUnseen() {
        var actor = start(TAKE + "echo a | cat | cat; exec 9>&-");

        assertThat(finish(actor)).containsExactly("create lock ok", "lock-ex lock ok", "close lock ok", "exit ok");
        assertThat(actor.takeUnmodelled()).isEmpty();
    }

    @Test
    void aBackgroundChildKeepsTheLockAfterItsShellHasGone() {
        var holder = start("mkfifo gone; " + TAKE + "(cat gone; : > $R/late) & exec 8> gone");
        runUntil(holder, "create late");
        var waiter = blockedWaiter();

        assertThat(finish(holder)).containsExactly("create late ok", "exit ok");
        assertThat(step(waiter)).isEqualTo("lock-ex lock ok");
    }

    @Test
    void aLockThatDoesNotWaitIsRefused() {
        runUntil(start(TAKE), "exit");
        var actor = start("flock -n -E 42 $R/lock true");

        assertThat(finish(actor)).contains("lock-ex lock busy");
        assertThat(actor.outcome()).isEqualTo(new Outcome.Exited(42, "", ""));
    }

    @Test
    void aKillFreesTheLocksOfTheWholeTree() {
        var holder = start("flock $R/lock mkdir $R/d");
        runUntil(holder, "mkdir d");
        var waiter = blockedWaiter();

        holder.kill();

        assertThat(step(waiter)).isEqualTo("lock-ex lock ok");
        assertThat(root.resolve("d")).doesNotExist();
        assertThat(holder.outcome()).isEqualTo(new Outcome.Killed());
        assertThat(out.resolve("actor0.exit")).hasContent("137");
    }

    @Test
    void anActorThatWaitsForItsOwnBackgroundJobIsNotBlocked() {
        var actor = start(TAKE + "sleep 0.05 & exec 9>&-; flock $R/lock true");

        runUntil(actor, "lock-ex lock");
        actor.grant();
        runUntil(actor, "lock-ex lock");

        assertThat(step(actor)).isEqualTo("lock-ex lock blocked");
        assertThat(actor.strands()).anyMatch(Pending::isTimer);
        actor.turnTo(Pending.TIMER_STRAND, Long.MAX_VALUE, false);
        actor.grant();
        assertThat(finish(actor)).containsSubsequence("close lock ok", "lock-ex lock ok");
        assertThat(actor.outcome()).isEqualTo(new Outcome.Exited(0, "", ""));
    }
}
