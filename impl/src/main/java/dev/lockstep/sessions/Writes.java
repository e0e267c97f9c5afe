package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.EventLog;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.OpenedLock;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Timestamps;
import dev.lockstep.sessions.locks.FileLocks;
import dev.lockstep.sessions.locks.LockKind;
import java.io.IOException;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes to a session that exists, each under its write lock. */
final class Writes {
    private final Clock clock;
    private final FileLocks locks;
    private final Leases leases;

    Writes(Clock clock, FileLocks locks, Leases leases) {
        this.clock = clock;
        this.locks = locks;
        this.leases = leases;
    }

    interface Change<T> {
        T apply(Session current) throws IOException;
    }

    Event append(SessionDirectory directory, String type, Map<String, ?> payload) throws IOException {
        // A busy lease is no reason to stop: prune looks again under the write lock, and sees the new event.
        try (Leases.Hold hold = leases.take(directory)) {
            return locked(directory, hold, current -> appendLocked(directory, current, type, payload));
        }
    }

    private Event appendLocked(SessionDirectory directory, Session current, String type, Map<String, ?> payload)
            throws IOException {
        EventLog log = new EventLog(directory.events());
        String now = Timestamps.format(clock.instant());
        Event event = Event.of(current.id(), log.mend() + 1, type, now, payload);
        Map<String, Object> fields = new LinkedHashMap<>(current.fields());
        Keys.put(fields, "updatedAt", now);
        Keys.put(fields, "eventCount", event.sequence());
        Keys.put(fields, "lastEventType", type);
        byte[] metadata = MetadataFile.encode(fields);
        log.append(List.of(event));
        commit(directory, metadata);
        return event;
    }

    Session rename(SessionDirectory directory, String title) throws IOException {
        // A rename leaves updatedAt alone, so only the lease tells the next prune that the session is in use.
        try (Leases.Hold hold = leases.takeUnlessBusy(directory)) {
            return locked(directory, hold, current -> {
                Map<String, Object> fields = new LinkedHashMap<>(current.fields());
                Keys.put(fields, "title", title);
                commit(directory, MetadataFile.encode(fields));
                return new Session(fields);
            });
        }
    }

    /** Runs the change on the metadata as it is under the write lock, or fails and leaves nothing. */
    <T> T locked(SessionDirectory directory, Leases.Hold hold, Change<T> change) throws IOException {
        try (OpenedLock lock = OpenedLock.creating(locks, directory.writeLock(), LockKind.WRITE)) {
            if (lock != null) {
                lock.file().lock();
                Session current = lock.file().isCurrent() ? MetadataFile.read(directory) : null;
                if (current != null) {
                    return change.apply(current);
                }
                lock.withdraw();
            }
        }
        hold.giveBack();
        throw SessionRefusedException.removed(directory.id());
    }

    private static void commit(SessionDirectory directory, byte[] metadata) throws IOException {
        PrivateFiles.replace(directory.metadata(), metadata);
        PrivateFiles.syncDirectory(directory.path());
    }
}
