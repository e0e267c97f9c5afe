package dev.lockstep.sessions;

import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.EventLog;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import dev.lockstep.sessions.internal.disk.Timestamps;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Makes a session's directory. The metadata comes last, so a session is whole from the moment it is listed. */
final class Creation {
    private final Path root;
    private final Clock clock;
    private final Leases leases;
    private final AtomicLong counter = new AtomicLong();

    Creation(Path root, Clock clock, Leases leases) {
        this.root = root;
        this.clock = clock;
        this.leases = leases;
    }

    /** Gives a new session its first events, once its id is known. */
    interface FirstEvents {
        List<Event> of(String id, String now);
    }

    Session create(NewSession draft) throws IOException {
        return create(draft, (id, now) -> List.of(), List.of());
    }

    Session create(NewSession draft, FirstEvents firstEvents, List<Path> blobs) throws IOException {
        String parent = draft.text("parentSessionId");
        if (SessionDirectory.isId(parent)) {
            // Its own creation may not have got to its last sync, and a child must not outlast it.
            PrivateFiles.syncDirectory(root.resolve(parent));
        }
        SessionDirectory directory = makeDirectory(draft);
        Session session;
        try {
            // The file must be ours. One that a refused opener made would be unlinked under our lease.
            PrivateFiles.createEmpty(directory.lease());
            leases.takeUnlessBusy(directory).close();
            session = fill(directory, draft, firstEvents, blobs);
        } catch (IOException | RuntimeException e) {
            abandon(directory, e);
            throw e;
        }
        PrivateFiles.syncDirectory(directory.path());
        return session;
    }

    private SessionDirectory makeDirectory(NewSession draft) throws IOException {
        boolean chosen = draft.fields().containsKey("sessionId");
        while (true) {
            var directory = SessionDirectory.of(root, chosen ? draft.text("sessionId") : nextId());
            PrivateFiles.createDirectories(root);
            try {
                PrivateFiles.createDirectory(directory.path());
                return directory;
            } catch (FileAlreadyExistsException taken) {
                if (chosen) {
                    throw taken;
                }
            }
        }
    }

    private String nextId() {
        Instant now = clock.instant();
        long nanoseconds = now.getEpochSecond() * 1_000_000_000L + now.getNano();
        return "zero_" + Timestamps.format(now).replaceAll("\\D", "") + "_" + nanoseconds + "_"
                + counter.incrementAndGet();
    }

    private Session fill(SessionDirectory directory, NewSession draft, FirstEvents firstEvents, List<Path> blobs)
            throws IOException {
        String now = Timestamps.format(clock.instant());
        List<Event> events = firstEvents.of(directory.id(), now);
        new EventLog(directory.events()).append(events);
        copy(blobs, directory);
        Map<String, Object> fields = Json.object("sessionId", directory.id());
        fields.putAll(draft.fields());
        fields.putAll(Json.object("createdAt", now, "updatedAt", now, "eventCount", events.size()));
        if (!events.isEmpty()) {
            fields.put("lastEventType", events.get(events.size() - 1).type());
        }
        // The metadata may reach the disk at once, and others may build on the session as soon as it is listed.
        PrivateFiles.syncDirectory(directory.path());
        PrivateFiles.syncDirectory(root);
        PrivateFiles.replace(directory.metadata(), MetadataFile.encode(fields));
        return new Session(fields);
    }

    /** Lists the regular files among a session's blobs. Links could lead out of the root. */
    static List<Path> blobsOf(SessionDirectory directory) throws IOException {
        for (Path folder : List.of(directory.checkpoints(), directory.blobs())) {
            BasicFileAttributes attributes = Disk.lookUp(folder);
            if (attributes == null || !attributes.isDirectory()) {
                return List.of();
            }
        }
        List<Path> blobs = new ArrayList<>();
        for (Path blob : Disk.list(directory.blobs())) {
            BasicFileAttributes attributes = Disk.lookUp(blob);
            if (attributes != null && attributes.isRegularFile()) {
                blobs.add(blob);
            }
        }
        return blobs;
    }

    private static void copy(List<Path> blobs, SessionDirectory to) throws IOException {
        if (blobs.isEmpty()) {
            return;
        }
        PrivateFiles.createDirectory(to.checkpoints());
        PrivateFiles.createDirectory(to.blobs());
        for (Path blob : blobs) {
            PrivateFiles.copy(blob, to.blobs().resolve(blob.getFileName()));
        }
        PrivateFiles.syncDirectory(to.blobs());
        PrivateFiles.syncDirectory(to.checkpoints());
    }

    private void abandon(SessionDirectory directory, Exception cause) {
        leases.release(directory.id());
        try {
            Tree.under(directory.path()).delete();
            Files.deleteIfExists(directory.path());
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }
}
