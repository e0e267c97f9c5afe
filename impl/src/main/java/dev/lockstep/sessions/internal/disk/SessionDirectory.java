package dev.lockstep.sessions.internal.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where one session's files are. The directory's name is the session's id, whatever its metadata says. */
public record SessionDirectory(Path path) {
    private static final String GRAVE = ".lockstep-pruned-";
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,127}");
    private static final Pattern GENERATED_ID =
            Pattern.compile("zero_(\\d{4})(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)_\\d+_\\d+");

    public static SessionDirectory of(Path root, String id) {
        if (!isId(id)) {
            throw new IllegalArgumentException("\"" + id + "\" is not a session id: use up to 128 letters, digits,"
                    + " - and _, starting with a letter or digit");
        }
        return new SessionDirectory(root.resolve(id));
    }

    public static boolean isId(String name) {
        return ID.matcher(name).matches();
    }

    public String id() {
        return String.valueOf(path.getFileName());
    }

    public boolean hasGeneratedId() {
        return GENERATED_ID.matcher(id()).matches();
    }

    /** Returns when the session was made, if its id tells. */
    public @Nullable Instant timeInId() {
        Matcher generated = GENERATED_ID.matcher(id());
        return generated.matches() ? Timestamps.parse(generated.replaceFirst("$1-$2-$3T$4:$5:$6Z")) : null;
    }

    /** Returns whether a real directory is there, and not a link to one. */
    public boolean exists() throws IOException {
        return Folders.isPlain(Disk.lookUp(path));
    }

    public boolean hasMetadata() throws IOException {
        return Disk.lookUp(metadata()) != null;
    }

    public Path metadata() {
        return path.resolve("metadata.json");
    }

    public Path events() {
        return path.resolve("events.jsonl");
    }

    public Path lease() {
        return path.resolve("lease.lock");
    }

    public Path writeLock() {
        return path.resolve("session.lock");
    }

    public Path checkpoints() {
        return path.resolve("checkpoints");
    }

    public Path blobs() {
        return checkpoints().resolve("blobs");
    }

    /** The metadata's name during removal. It holds the id, so that a rescued copy is not taken for ours. */
    public Path tombstone() {
        return path.resolve("pruned-" + id() + ".json");
    }

    /** The directory's name while its contents are deleted. It is no id. */
    public Path grave() {
        return path.resolveSibling(GRAVE + id());
    }

    /** Returns the session whose {@link #grave} this is, if it is one. */
    public @Nullable SessionDirectory buried() {
        String id = id().startsWith(GRAVE) ? id().substring(GRAVE.length()) : "";
        return isId(id) ? new SessionDirectory(path.resolveSibling(id)) : null;
    }
}
