package dev.lockstep.samples;

import static dev.lockstep.harness.LockHandle.Mode.EXCLUSIVE;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Procedure;
import dev.lockstep.harness.SteppedLock;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A lock file that is unlinked while it is still locked. Whoever has it open already gets a lock on a file with no
 * name, and the next to come makes a new file and locks that. The fix is to check, once locked, that the name still
 * leads to the same file.
 */
class Sample1UnlinkBeforeUnlockTest {
    private static Procedure worker(boolean checksTheName) {
        return context -> {
            Path file = context.root().resolve("lock");
            try (SteppedLock lock = LockFiles.createAndOpen(context, file)) {
                if (lock != null && lock.tryLock(EXCLUSIVE) && (!checksTheName || lock.isCurrent())) {
                    LockFiles.workAlone(context);
                    Files.deleteIfExists(file);
                }
            }
        };
    }

    private static Exploration threeOf(Procedure worker) {
        return Exploration.named("unlink before unlock")
                .actor("a", worker)
                .actor("b", worker)
                .actor("c", worker)
                .preemptions(2);
    }

    @Test
    void twoWorkersGetIn() {
        Golden.assertMatches("unlink-before-unlock.txt", threeOf(worker(false)).run());
    }

    @Test
    @Tag("stress")
    void checkingTheNameAfterLockingFixesIt() {
        threeOf(worker(true)).verify();
    }
}
