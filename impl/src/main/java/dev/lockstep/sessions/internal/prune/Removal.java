package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** The order in which a session's files go. */
final class Removal {
    /** Each refused opener can get in the way twice, once with each lock file. */
    private static final int MAX_SWEEPS = 64;

    private Removal() {}

    static void remove(SessionDirectory directory, Tree contents, Claim lease, Claim write) throws IOException {
        // One step both unlists the session and marks the directory for the next prune, should this one be killed.
        Files.move(directory.metadata(), directory.tombstone(), StandardCopyOption.ATOMIC_MOVE);
        contents.deleteExcept(
                List.of(directory.metadata(), directory.tombstone(), directory.lease(), directory.writeLock()));
        Files.deleteIfExists(directory.lease());
        // Windows cannot delete an open write lock, and keeps the lease's name until it is closed.
        write.close();
        Files.deleteIfExists(directory.writeLock());
        lease.close();
        removeTombstoneAndDirectory(directory);
    }

    /** Finishes what a killed prune began. Every opener is refused by now, so no lock is needed. */
    static void finish(SessionDirectory directory, Tree contents) throws IOException {
        contents.deleteExcept(List.of(directory.tombstone()));
        removeTombstoneAndDirectory(directory);
    }

    private static void removeTombstoneAndDirectory(SessionDirectory directory) throws IOException {
        Files.deleteIfExists(directory.tombstone());
        for (int sweeps = 0; ; sweeps++) {
            try {
                Files.deleteIfExists(directory.path());
                return;
            } catch (DirectoryNotEmptyException e) {
                if (sweeps == MAX_SWEEPS) {
                    throw e;
                }
                // An opener makes a lock file before it learns that the session is gone, and may stall there.
                Files.deleteIfExists(directory.lease());
                Files.deleteIfExists(directory.writeLock());
            }
        }
    }
}
