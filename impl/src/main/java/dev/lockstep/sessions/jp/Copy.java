package dev.lockstep.sessions.jp;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Folders;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import dev.lockstep.sessions.internal.disk.Timestamps;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One folder of a conversation, and what its metadata says.
 *
 * @param expiry null if it never expires, or if that is not known
 * @param damage why the expiry could not be read; empty if it could
 */
record Copy(
        Path folder,
        String title,
        String lastActivated,
        @Nullable Instant expiry,
        String damage) {
    private static final int LIMIT_IN_MIB = 8;
    private static final String EXPIRY = "expires_at";

    /** Returns null for a stray file. */
    static @Nullable Copy read(Path folder) {
        try {
            BasicFileAttributes attributes = Disk.lookUp(folder);
            if (attributes != null && attributes.isRegularFile()) {
                return null;
            }
            Path file = folder.resolve("metadata.json");
            // A link never expires. Nor does a folder that is being made, or that was renamed a moment ago.
            byte[] bytes = Folders.isPlain(attributes) ? Disk.read(file, LIMIT_IN_MIB) : null;
            return bytes == null ? new Copy(folder, "", "", null, "") : parse(folder, file, bytes);
        } catch (IOException e) {
            return new Copy(folder, "", "", null, Causes.describe(e));
        }
    }

    private static Copy parse(Path folder, Path file, byte[] bytes) throws MalformedFileException {
        Map<String, Object> metadata = Json.parseObject(file, bytes);
        Keys.requireOneSpelling(file, metadata, EXPIRY);
        Instant expiry = time(metadata, EXPIRY);
        Instant activated = time(metadata, "last_activated_at");
        boolean unparsable = expiry == null && Keys.get(metadata, EXPIRY) != null;
        return new Copy(
                folder,
                Keys.text(metadata, "title"),
                activated == null ? "" : Timestamps.format(activated),
                expiry,
                unparsable ? file + ": " + EXPIRY + " is not a time such as 2026-01-01T00:05:00Z" : "");
    }

    private static @Nullable Instant time(Map<String, Object> metadata, String key) {
        return Timestamps.parse(Keys.text(metadata, key), ZoneOffset.UTC);
    }

    boolean isExpired(Instant now) {
        return expiry != null && !expiry.isAfter(now);
    }
}
