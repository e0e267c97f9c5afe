package dev.lockstep.sessions.internal.prune;

import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import dev.lockstep.sessions.internal.disk.MetadataFile;
import dev.lockstep.sessions.internal.disk.SessionDirectory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The little that prune remembers of a session's metadata.
 *
 * @param parents one at most, unless the metadata is malformed and seems to name several
 * @param checksum of the file, so that a change to any field shows
 * @param damage why the metadata is malformed, or null
 */
record Snapshot(
        SessionDirectory directory,
        String id,
        String title,
        String kind,
        String updatedAtText,
        @Nullable Instant updatedAt,
        List<String> parents,
        long checksum,
        @Nullable String damage) {

    private static final Pattern PARENT = Pattern.compile("(?i)parentSessionId\\W{1,40}?([A-Z0-9][\\w-]{0,127})");

    /** Returns null if there is no metadata, and throws only if it cannot be read at all. */
    static @Nullable Snapshot take(SessionDirectory directory) throws IOException {
        byte[] bytes = {};
        try {
            bytes = MetadataFile.readBytes(directory);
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
                    session.text("updatedAt"),
                    session.updatedAt().orElse(null),
                    session.parentId().map(List::of).orElse(List.of()),
                    checksum.getValue(),
                    null);
        } catch (MalformedFileException e) {
            return new Snapshot(
                    directory, directory.id(), "", "", "", null, salvageParents(bytes), 0, Causes.describe(e));
        }
    }

    /** A stray comma must not cost a session its ancestors, so whatever looks like a parent counts as one. */
    private static List<String> salvageParents(byte @Nullable [] bytes) {
        String text = bytes == null ? "" : new String(bytes, StandardCharsets.ISO_8859_1);
        return PARENT.matcher(text).results().map(match -> match.group(1)).toList();
    }

    PruneReport.Entry entry(long bytes, String reason) {
        return new PruneReport.Entry(id, title, kind, updatedAtText, bytes, reason);
    }
}
