package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The little that prune remembers of a session's metadata.
 *
 * @param parents one at most, unless the metadata is malformed and seems to name several
 * @param parentIsLost whether it may have a parent that is not among those
 * @param checksum of the file, so that a change to any field shows
 * @param damage why the metadata is malformed, or null
 */
record Snapshot(
        SessionDirectory directory,
        String id,
        String title,
        String kind,
        String createdAtText,
        String updatedAtText,
        @Nullable Instant updatedAt,
        List<String> parents,
        boolean parentIsLost,
        long checksum,
        @Nullable String damage) {

    /** Returns null if there is no metadata, and throws only if it cannot be read at all. */
    static @Nullable Snapshot take(SessionDirectory directory) throws IOException {
        try {
            byte[] bytes = MetadataFile.readBytes(directory);
            if (bytes == null) {
                return null;
            }
            Session session = MetadataFile.parse(directory, bytes);
            CRC32C checksum = new CRC32C();
            checksum.update(bytes);
            return new Snapshot(
                    directory,
                    session.id(),
                    session.title(),
                    session.kind(),
                    session.text("createdAt"),
                    session.text("updatedAt"),
                    session.updatedAt().orElse(null),
                    session.parentId().map(List::of).orElse(List.of()),
                    false,
                    checksum.getValue(),
                    null);
        } catch (MalformedFileException e) {
            return salvage(directory, Causes.describe(e));
        }
    }

    static Snapshot salvage(SessionDirectory directory, String damage) throws IOException {
        Salvage found = Salvage.of(directory);
        return damaged(directory, found.ancestors(), found.parentIsLost(), damage);
    }

    /** Stands for a session of which nothing at all can be read. */
    static Snapshot outOfReach(SessionDirectory directory) {
        return damaged(directory, List.of(), true, "out of reach");
    }

    private static Snapshot damaged(SessionDirectory directory, List<String> parents, boolean lost, String damage) {
        return new Snapshot(directory, directory.id(), "", "", "", "", null, parents, lost, 0, damage);
    }

    PruneReport.Entry entry(long bytes, String reason) {
        return new PruneReport.Entry(id, title, kind, updatedAtText, bytes, reason);
    }
}
