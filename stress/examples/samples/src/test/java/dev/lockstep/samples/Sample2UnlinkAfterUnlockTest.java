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
 * A lock file that is unlinked after it is unlocked. Checking the name does not help: the next holder passes the check,
 * and only then loses the name. The fix is to unlink while the lock is still held.
 */
class Sample2UnlinkAfterUnlockTest {
    private static Procedure worker(boolean unlinksWhileLocked) {
        return context -> {
            Path file = context.root().resolve("lock");
            try (SteppedLock lock = LockFiles.createAndOpen(context, file)) {
                if (lock != null && lock.tryLock(EXCLUSIVE) && lock.isCurrent()) {
                    LockFiles.workAlone(context);
                    if (!unlinksWhileLocked) {
                        lock.close();
                    }
                    Files.deleteIfExists(file);
                }
            }
        };
    }

    private static Exploration threeOf(Procedure worker) {
        return Exploration.named("unlink after unlock")
                .actor("a", worker)
                .actor("b", worker)
                .actor("c", worker)
                .preemptions(2);
    }

    @Test
    void twoWorkersGetIn() {
        Golden.assertMatches("unlink-after-unlock.txt", threeOf(worker(false)).run());
    }

    @Test
    @Tag("stress")
    void unlinkingUnderTheLockFixesIt() {
        threeOf(worker(true)).verify();
    }
}
