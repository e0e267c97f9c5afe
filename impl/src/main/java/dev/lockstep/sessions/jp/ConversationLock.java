package dev.lockstep.sessions.jp;

import static dev.lockstep.sessions.locks.LockKind.CONVERSATION;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.prune.Claim;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** jp's lock on one conversation. While that exists its file is never unlinked here: two jp processes could get in. */
final class ConversationLock implements AutoCloseable {
    private final FileLocks locks;
    private final Map<Path, Claim> claims = new LinkedHashMap<>();

    ConversationLock(FileLocks locks) {
        this.locks = locks;
    }

    /** Returns false if jp holds the lock, or did a moment ago. A dry run creates no file, and so may hold nothing. */
    boolean take(Stores stores, long id, PruneMode mode) throws IOException {
        Path file = choose(stores.lockFiles(id));
        if (mode == PruneMode.REMOVE) {
            PrivateFiles.createDirectories(Objects.requireNonNull(file.getParent()));
            Claim claim = Claim.creating(locks, file, CONVERSATION);
            claims.put(file, claim);
            // jp unlinks the file on release, and the next turn locks a new one.
            if (!claim.isCurrent()) {
                return false;
            }
        } else if (!takeIfPresent(file)) {
            return false;
        }
        // A turn that began when other files existed has chosen another.
        for (Path other : stores.possibleLockFiles(id)) {
            if (!other.equals(file) && Disk.lookUp(other) != null && !takeIfPresent(other)) {
                return false;
            }
        }
        return true;
    }

    private static Path choose(List<Path> places) throws IOException {
        for (Path place : places) {
            if (Disk.lookUp(place) != null) {
                return place;
            }
        }
        return places.get(0);
    }

    private boolean takeIfPresent(Path file) throws IOException {
        Claim claim = Claim.ifPresent(locks, file, CONVERSATION);
        claims.put(file, claim);
        return claim.isHeld() ? claim.isCurrent() : !claim.isBusy();
    }

    /**
     * Returns whether the lock still excludes jp, and has all along. jp unlinks a lock file after it has let go, so
     * that can happen under our lock, and the next turn then locks a new file.
     */
    boolean isUnbroken(Stores stores, long id) throws IOException {
        for (Path file : stores.possibleLockFiles(id)) {
            Claim claim = claims.get(file);
            boolean asItWas = (claim != null && claim.isHeld()) ? claim.isCurrent() : Disk.lookUp(file) == null;
            if (!asItWas) {
                return false;
            }
        }
        return true;
    }

    /** Takes a lock file that was made here out of the project. Only for a conversation that is gone. */
    void leaveNothingInTheProject(Stores stores) throws IOException {
        for (Map.Entry<Path, Claim> held : claims.entrySet()) {
            if (held.getKey().startsWith(stores.workspaceLocks())
                    && held.getValue().madeItsFile()) {
                Files.deleteIfExists(held.getKey());
            }
        }
    }

    @Override
    public void close() {
        claims.values().forEach(Claim::close);
    }
}
