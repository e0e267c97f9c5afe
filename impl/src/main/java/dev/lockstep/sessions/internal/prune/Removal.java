package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The order in which a session's files go. Its directory is renamed first, so that one sync of the root makes the
 * removal of many sessions durable. Without that sync a power cut could bring one back with some of its files gone.
 */
final class Removal {
    /** Each refused opener can get in the way twice, once with each lock file. */
    private static final int MAX_SWEEPS = 64;

    private Removal() {}

    static void bury(SessionDirectory directory, Claim lease, Claim write) throws IOException {
        // One step both unlists the session and marks the directory for the next prune, should this one be killed.
        Files.move(directory.metadata(), directory.tombstone(), StandardCopyOption.ATOMIC_MOVE);
        Files.deleteIfExists(directory.lease());
        // Windows cannot delete an open write lock, and keeps the lease's name until it is closed.
        write.close();
        Files.deleteIfExists(directory.writeLock());
        lease.close();
        moveToGrave(directory);
    }

    /** Every opener is refused by now, so no lock is needed. */
    static void moveToGrave(SessionDirectory directory) throws IOException {
        Files.move(directory.path(), directory.grave(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Call it once the root has been synced. */
    static void deleteGrave(SessionDirectory directory, Tree contents) throws IOException {
        Path grave = directory.grave();
        Files.deleteIfExists(grave.resolve(directory.tombstone().getFileName()));
        contents.delete();
        for (int sweeps = 0; ; sweeps++) {
            try {
                Files.deleteIfExists(grave);
                return;
            } catch (DirectoryNotEmptyException e) {
                if (sweeps == MAX_SWEEPS) {
                    throw e;
                }
                // An opener makes a lock file before it learns that the session is gone, and may stall there.
                Files.deleteIfExists(grave.resolve(directory.lease().getFileName()));
                Files.deleteIfExists(grave.resolve(directory.writeLock().getFileName()));
            }
        }
    }
}
