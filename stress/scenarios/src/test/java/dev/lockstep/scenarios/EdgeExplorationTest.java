package dev.lockstep.scenarios;

import static dev.lockstep.scenarios.support.Use.Kind.APPEND;
import static dev.lockstep.scenarios.support.Use.Kind.CREATE;
import static dev.lockstep.scenarios.support.Use.Kind.FORK;
import static dev.lockstep.scenarios.support.Use.Kind.READ_REHYDRATED;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.scenarios.support.Prune;
import dev.lockstep.scenarios.support.Races;
import dev.lockstep.scenarios.support.Stores;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Prune against one other process, from starting points that the nine pairs do not cover. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class EdgeExplorationTest {
    @Test
    void aRehydratedReadHoldsWhatItRead() {
        Races.against("prune against a rehydrated read", Stores::oldWithParent, Prune.REAL)
                .actor("read", READ_REHYDRATED.of("old"))
                .verify();
    }

    @Test
    void aLongLivedProcessHoldsWhatItCreated() {
        Races.against("prune against a long-lived creator", files -> {}, Prune.REAL)
                .actor("create", CREATE.of("new").aYearAgo())
                .verify();
    }

    @Test
    void aForkBetweenTwoBatchesKeepsItsParent() {
        Races.against("prune in batches of one against fork", Stores::oldWithParent, Prune.REAL.inBatchesOf(1))
                .actor("fork", FORK.of("parent"))
                .verify();
    }

    @Test
    void bothMayRaceToMakeTheLockFiles() {
        Exploration race = Races.against(
                        "prune against append, with no lock files yet", Stores::withoutLockFiles, Prune.REAL)
                .actor("append", APPEND.of("old"));
        (Exploration.isDeep() ? race : race.preemptions(1)).verify();
    }
}
