package dev.lockstep.sessions.zot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** Reads the first line of transcripts, one after another. An ordinary one costs an open, a read and a close. */
final class MetaLine {
    private static final int FIRST_READ = 1024;
    private static final int LIMIT_IN_MIB = 1;
    private static final Set<OpenOption> OPTIONS = Set.of(READ, NOFOLLOW_LINKS);

    private byte[] bytes = new byte[FIRST_READ];

    /** Returns the working directory that a regular file names. */
    String cwdOf(Path file) throws IOException {
        Map<String, Object> line = Json.parseObject(file, firstLine(file));
        Map<String, Object> meta = Json.asObject(Keys.get(line, "meta"));
        if (meta == null || !Keys.text(line, "type").equals("meta")) {
            throw new MalformedFileException(file, "its first line is not a meta record");
        }
        Keys.requireOneSpelling(file, line, "meta");
        Keys.requireOneSpelling(file, meta, "cwd");
        String cwd = Keys.text(meta, "cwd");
        if (cwd.isEmpty()) {
            throw new MalformedFileException(file, "its cwd is missing or empty");
        }
        return cwd;
    }

    /** Returns the bytes up to the end of the first line that is not blank. */
    private byte[] firstLine(Path file) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file, OPTIONS)) {
            int start = 0;
            int filled = 0;
            while (filled <= LIMIT_IN_MIB << 20) {
                int wanted = Math.min(Math.max(FIRST_READ, filled), (LIMIT_IN_MIB << 20) + 1 - filled);
                if (bytes.length < filled + wanted) {
                    bytes = Arrays.copyOf(bytes, filled + wanted);
                }
                int count = channel.read(ByteBuffer.wrap(bytes, filled, wanted));
                if (count < 0) {
                    return Arrays.copyOf(bytes, filled);
                }
                int from = filled;
                filled += count;
                for (int end = lineEnd(from, filled); end < filled; end = lineEnd(start, filled)) {
                    if (!Json.isBlank(bytes, start, end - start)) {
                        return Arrays.copyOf(bytes, end);
                    }
                    start = end + 1;
                }
            }
        }
        throw new MalformedFileException(file, "its first line is longer than the limit of " + LIMIT_IN_MIB + " MiB");
    }

    private int lineEnd(int from, int to) {
        int end = from;
        while (end < to && bytes[end] != '\n' && bytes[end] != '\r') {
            end++;
        }
        return end;
    }
}
