package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Mounts;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Tree;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * Directories with no metadata. Only those that provably hold nobody's data go.
 *
 * @param inAStore false if the root shows no sign of being one, so that its empty folders may be anybody's
 */
record Leftovers(FileLocks locks, PruneMode mode, Ledger ledger, Instant now, boolean inAStore) {
    /** A younger directory may belong to a session that is being created. */
    private static final Duration GRACE = Duration.ofDays(1);

    void tidy(SessionDirectory directory) {
        List<Path> entries;
        try {
            entries = Disk.list(directory.path());
        } catch (IOException e) {
            leave(directory, Causes.describe(e));
            return;
        }
        try {
            SessionDirectory buried = directory.buried();
            if (buried != null) {
                finish(buried, directory.path());
            } else if (entries.contains(directory.metadata())) {
                return;
            } else if (!SessionDirectory.isId(directory.id())) {
                leave(directory, "it has no metadata.json");
            } else if (entries.contains(directory.tombstone())) {
                finish(directory, directory.path());
            } else if (holdsOnlyLockFiles(directory, entries)) {
                reclaimIfAbandoned(directory, entries);
            } else {
                leave(directory, "it has no metadata.json");
            }
        } catch (IOException e) {
            ledger.failed(directory.id(), Causes.describe(e));
        }
    }

    private void finish(SessionDirectory directory, Path remains) throws IOException {
        Tree contents = Tree.under(remains);
        contents.requireRemovable();
        if (mode == PruneMode.REMOVE) {
            if (!remains.equals(directory.grave())) {
                Removal.moveToGrave(directory);
                contents.moved(remains, directory.grave(), List.of());
            }
            PrivateFiles.syncDirectory(
                    Objects.requireNonNull(remains.toAbsolutePath().getParent()));
            Removal.deleteGrave(directory, contents);
        }
        announce(directory, "which an earlier prune left half removed");
    }

    private static boolean holdsOnlyLockFiles(SessionDirectory directory, List<Path> entries) throws IOException {
        if (!List.of(directory.lease(), directory.writeLock()).containsAll(entries)) {
            return false;
        }
        for (Path entry : entries) {
            BasicFileAttributes attributes = Disk.lookUp(entry);
            if (attributes != null && !attributes.isRegularFile()) {
                return false;
            }
        }
        return true;
    }

    private void reclaimIfAbandoned(SessionDirectory directory, List<Path> lockFiles) throws IOException {
        BasicFileAttributes attributes = Disk.lookUp(directory.path());
        if (attributes == null || attributes.lastModifiedTime().toInstant().isAfter(now.minus(GRACE))) {
            return;
        }
        if (!inAStore) {
            leave(directory, "the root holds no session, so it may not be a store");
            return;
        }
        if (Mounts.now().isMountPoint(directory.path(), true)) {
            leave(directory, "it is a mount point");
            return;
        }
        try (Claim lease = Claim.ifPresent(locks, directory.lease(), LockKind.LEASE)) {
            if (lease.isBusy() || directory.hasMetadata()) {
                return;
            }
            if (mode == PruneMode.REMOVE) {
                for (Path file : lockFiles) {
                    Files.deleteIfExists(file);
                }
                lease.close();
                Files.deleteIfExists(directory.path());
            }
            announce(directory, "an abandoned directory with no data");
        } catch (DirectoryNotEmptyException cameToLife) {
            leave(directory, "it is in use again");
        }
    }

    private void announce(SessionDirectory directory, String what) {
        ledger.warn((mode == PruneMode.REMOVE ? "removed " : "would remove ") + directory.id() + ", " + what);
    }

    private void leave(SessionDirectory directory, String why) {
        ledger.warn("leaving " + directory.id() + " alone: " + why);
    }
}
