package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.OpenedLock;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import dev.lockstep.sessions.locks.LockMode;
import dev.lockstep.sessions.locks.LockUnavailableException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shared leases that one store holds. Nobody waits for a lease. */
final class Leases {
    private final FileLocks locks;
    private final Map<String, Lease> held = new LinkedHashMap<>();

    Leases(FileLocks locks) {
        this.locks = locks;
    }

    enum Outcome {
        HELD,
        /** Prune holds it. */
        BUSY,
        /** Nobody can take it, so prune keeps the session. */
        UNAVAILABLE,
        /** The directory or the lease file was removed. */
        GONE
    }

    private static final class Lease {
        final OpenedLock lock;
        int operations;
        boolean released;

        Lease(OpenedLock lock) {
            this.lock = lock;
        }
    }

    /** One operation's use of a lease. The lease outlasts it, unless it was released meanwhile. */
    final class Hold implements AutoCloseable {
        private final String id;
        private final Outcome outcome;
        private final @Nullable Lease lease;

        private Hold(String id, Outcome outcome, @Nullable Lease lease) {
            this.id = id;
            this.outcome = outcome;
            this.lease = lease;
        }

        Outcome outcome() {
            return outcome;
        }

        /** For a session that is gone: leaves nothing in the directory that prune is removing. */
        void giveBack() throws IOException {
            synchronized (Leases.this) {
                if (lease != null && held.remove(id, lease)) {
                    lease.lock.withdraw();
                }
            }
        }

        @Override
        public void close() {
            synchronized (Leases.this) {
                if (lease != null) {
                    lease.operations--;
                    closeIfUnused(id, lease);
                }
            }
        }
    }

    /** Takes the lease of a session that exists, or refuses. */
    Hold require(SessionDirectory directory) throws IOException {
        Hold hold = takeUnlessBusy(directory);
        try {
            // The lock proves nothing: it may be on a new file, made after prune unlinked the old one.
            if (hold.outcome == Outcome.GONE || !directory.hasMetadata()) {
                hold.giveBack();
                throw SessionRefusedException.removed(directory.id());
            }
            return hold;
        } catch (IOException e) {
            hold.close();
            throw e;
        }
    }

    /** Takes the lease, and refuses if prune holds it. */
    Hold takeUnlessBusy(SessionDirectory directory) throws IOException {
        Hold hold = take(directory);
        if (hold.outcome == Outcome.BUSY) {
            throw SessionRefusedException.locked(directory.id());
        }
        return hold;
    }

    synchronized Hold take(SessionDirectory directory) throws IOException {
        String id = directory.id();
        Lease lease = held.get(id);
        if (lease == null) {
            Outcome outcome = acquire(directory);
            lease = held.get(id);
            if (lease == null) {
                return new Hold(id, outcome, null);
            }
        }
        lease.operations++;
        lease.released = false;
        return new Hold(id, Outcome.HELD, lease);
    }

    private Outcome acquire(SessionDirectory directory) throws IOException {
        OpenedLock lock = null;
        try {
            lock = directory.exists() ? OpenedLock.creating(locks, directory.lease(), LockKind.LEASE) : null;
            if (lock == null) {
                return Outcome.GONE;
            }
            if (!lock.file().tryLock(LockMode.SHARED)) {
                return Outcome.BUSY;
            }
            if (!lock.file().isCurrent()) {
                return Outcome.GONE;
            }
            held.put(directory.id(), new Lease(lock));
            return Outcome.HELD;
        } catch (LockUnavailableException nobodyCanTakeIt) {
            return Outcome.UNAVAILABLE;
        } catch (AccessDeniedException denied) {
            // Windows denies every opener of a lease that prune has deleted and still holds.
            if (directory.hasMetadata()) {
                throw denied;
            }
            return Outcome.GONE;
        } finally {
            if (lock != null && !held.containsKey(directory.id())) {
                lock.close();
            }
        }
    }

    /** A fork under way in another thread still needs its parent, so the last operation closes the file. */
    synchronized void release(String id) {
        Lease lease = held.get(id);
        if (lease != null) {
            lease.released = true;
            closeIfUnused(id, lease);
        }
    }

    synchronized void releaseAll() {
        List.copyOf(held.keySet()).forEach(this::release);
    }

    private void closeIfUnused(String id, Lease lease) {
        if (lease.released && lease.operations == 0 && held.remove(id, lease)) {
            lease.lock.close();
        }
    }
}
