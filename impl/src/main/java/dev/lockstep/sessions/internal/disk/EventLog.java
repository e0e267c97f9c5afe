package dev.lockstep.sessions.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;

import dev.lockstep.sessions.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code events.jsonl}. The file only grows or is replaced whole, so a reader needs no lock. */
public record EventLog(Path file) {
    private static final int LIMIT_IN_MIB = 512;
    private static final int TAIL_BYTES = 64 << 10;

    /** Returns the events, less a torn last line, or null if there is no log. */
    public @Nullable List<Event> read() throws IOException {
        byte[] bytes = Disk.read(file, LIMIT_IN_MIB);
        return bytes == null ? null : parse(withWholeLastLine(bytes));
    }

    /** Makes the log end in a whole line and returns its last sequence. The caller holds the write lock. */
    public long mend() throws IOException {
        long sequence = sequenceInTail();
        if (sequence > 0) {
            return sequence;
        }
        byte[] bytes = Disk.read(file, LIMIT_IN_MIB);
        if (bytes == null) {
            return 0;
        }
        byte[] mended = withWholeLastLine(bytes);
        List<Event> events = parse(mended);
        if (mended.length != bytes.length) {
            // Truncating could hand a reader the start of the torn line and the end of the next one.
            PrivateFiles.replace(file, mended);
            PrivateFiles.syncDirectory(
                    Objects.requireNonNull(file.toAbsolutePath().getParent()));
        }
        return events.isEmpty() ? 0 : events.get(events.size() - 1).sequence();
    }

    public void append(List<Event> events) throws IOException {
        var lines = new ByteArrayOutputStream();
        for (Event event : events) {
            lines.writeBytes(encode(event));
        }
        BasicFileAttributes present = Disk.lookUpFile(file);
        if ((present == null ? 0 : present.size()) + lines.size() > LIMIT_IN_MIB << 20) {
            throw new MalformedFileException(file, "would pass the limit of " + LIMIT_IN_MIB + " MiB");
        }
        PrivateFiles.write(file, lines.toByteArray(), CREATE, APPEND, NOFOLLOW_LINKS);
    }

    /** Refuses an event that could not be read back, since one bad line would cost the whole history. */
    private static byte[] encode(Event event) {
        try {
            byte[] line = Json.line(event.fields()).getBytes(UTF_8);
            event(line, 0, line.length);
            return line;
        } catch (IOException e) {
            throw new IllegalArgumentException("the event cannot be stored: " + Json.complaint(e), e);
        }
    }

    /** Spares an append the whole log. Returns zero unless the tail ends in a whole event. */
    private long sequenceInTail() throws IOException {
        BasicFileAttributes attributes = Disk.lookUpFile(file);
        if (attributes == null || attributes.size() <= TAIL_BYTES) {
            return 0;
        }
        byte[] tail;
        try (SeekableByteChannel channel = Files.newByteChannel(file, READ, NOFOLLOW_LINKS)) {
            tail = Disk.read(channel.position(attributes.size() - TAIL_BYTES), TAIL_BYTES);
        }
        int start = startOfLine(tail, tail.length - 1);
        if (start <= 0 || tail[tail.length - 1] != '\n') {
            return 0;
        }
        try {
            return event(tail, start, tail.length).sequence();
        } catch (IOException namedByTheFullRead) {
            return 0;
        }
    }

    private static byte[] withWholeLastLine(byte[] bytes) {
        int start = startOfLine(bytes, bytes.length);
        if (start == bytes.length) {
            return withoutHoledLastLine(bytes);
        }
        try {
            Json.parseAsZeroDoes(bytes, start, bytes.length - start);
        } catch (IOException torn) {
            return Arrays.copyOf(bytes, start);
        }
        byte[] ended = Arrays.copyOf(bytes, bytes.length + 1);
        ended[bytes.length] = '\n';
        return ended;
    }

    /** A power cut can keep the end of a long line, and leave zeros in place of an earlier block. No JSON holds one. */
    private static byte[] withoutHoledLastLine(byte[] bytes) {
        int start = startOfLine(bytes, Math.max(0, bytes.length - 1));
        return IntStream.range(start, bytes.length).anyMatch(at -> bytes[at] == 0)
                ? Arrays.copyOf(bytes, start)
                : bytes;
    }

    private static int startOfLine(byte[] bytes, int end) {
        int start = end;
        while (start > 0 && !endsLine(bytes, start - 1)) {
            start--;
        }
        return start;
    }

    /** A lone carriage return counts, or a log saved that way would look like one torn line. */
    private static boolean endsLine(byte[] bytes, int at) {
        return bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == bytes.length || bytes[at + 1] != '\n'));
    }

    private List<Event> parse(byte[] bytes) throws MalformedFileException {
        List<Event> events = new ArrayList<>();
        int start = 0;
        int line = 1;
        for (int end = 0; end < bytes.length; end++) {
            if (!endsLine(bytes, end)) {
                continue;
            }
            try {
                if (!Json.isBlank(bytes, start, end - start)) {
                    events.add(event(bytes, start, end));
                }
            } catch (IOException e) {
                throw new MalformedFileException(file, "line " + line + " is not an event: " + Json.complaint(e));
            }
            start = end + 1;
            line++;
        }
        return events;
    }

    private static Event event(byte[] bytes, int start, int end) throws IOException {
        Map<String, Object> fields = Json.asObject(Json.parseAsZeroDoes(bytes, start, end - start));
        if (fields == null || Keys.number(fields, "sequence") < 1) {
            throw new IOException("it has no sequence number");
        }
        return new Event(fields);
    }
}
