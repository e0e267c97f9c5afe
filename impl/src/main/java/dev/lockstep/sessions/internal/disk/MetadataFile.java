package dev.lockstep.sessions.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@code metadata.json}. */
public final class MetadataFile {
    private static final int LIMIT_IN_MIB = 4;
    private static final List<String> KEYS_THAT_PRUNE_TRUSTS = List.of("sessionId", "updatedAt", "parentSessionId");

    private MetadataFile() {}

    /** Returns null if the session has no metadata. */
    public static @Nullable Session read(SessionDirectory directory) throws IOException {
        byte[] bytes = readBytes(directory);
        return bytes == null ? null : parse(directory, bytes);
    }

    public static byte @Nullable [] readBytes(SessionDirectory directory) throws IOException {
        return Disk.read(directory.metadata(), LIMIT_IN_MIB);
    }

    public static Session parse(SessionDirectory directory, byte[] bytes) throws MalformedFileException {
        Path file = directory.metadata();
        Map<String, Object> fields = Json.parseObject(file, bytes);
        for (String key : KEYS_THAT_PRUNE_TRUSTS) {
            Keys.requireOneSpelling(file, fields, key);
        }
        Object parent = Keys.get(fields, "parentSessionId");
        if (parent != null && !(parent instanceof String)) {
            throw new MalformedFileException(file, "parentSessionId is not text");
        }
        Session session = new Session(fields);
        if (!session.id().equals(directory.id())) {
            throw new MalformedFileException(file, "sessionId is \"" + session.id() + "\", not the directory's name");
        }
        if (!SessionDirectory.isId(session.id())) {
            throw new MalformedFileException(file, "sessionId is not a valid id");
        }
        return session;
    }

    /** Encodes metadata, and refuses what could not be read back. */
    public static byte[] encode(Map<String, Object> fields) throws IOException {
        byte[] bytes = Json.indented(fields).getBytes(UTF_8);
        if (bytes.length > LIMIT_IN_MIB << 20) {
            throw new IllegalArgumentException("the metadata would pass the limit of " + LIMIT_IN_MIB + " MiB");
        }
        return bytes;
    }
}
