package dev.lockstep.sessions.internal.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Lines of UTF-8. Each is decoded alone, so a bad one costs neither those before it nor those after. */
public final class Lines {
    // The JSON reader refuses a string of 20 million characters, so a longer line would spoil the log.
    private static final int LIMIT_IN_MIB = 8;

    private final InputStream in;
    private long number;
    private boolean insideRefusedLine;
    private boolean afterReturn;

    public Lines(InputStream in) {
        this.in = new BufferedInputStream(in);
    }

    /**
     * Returns the next line that is not blank, without its ending, or null at the end of the input.
     *
     * @throws IllegalArgumentException for a line that is too long or not UTF-8; the next call goes on after it
     */
    public @Nullable String nextFilled() throws IOException {
        String line = next();
        while (line != null && line.isBlank()) {
            line = next();
        }
        return line;
    }

    /** As {@link #nextFilled}, but a blank line counts. */
    public @Nullable String next() throws IOException {
        while (insideRefusedLine) {
            insideRefusedLine = !endsLine(read());
        }
        number++;
        var bytes = new ByteArrayOutputStream();
        int next = read();
        for (; !endsLine(next); next = read()) {
            if (bytes.size() == LIMIT_IN_MIB << 20) {
                insideRefusedLine = true;
                throw bad("is longer than the limit of " + LIMIT_IN_MIB + " MiB");
            }
            bytes.write(next);
        }
        return next < 0 && bytes.size() == 0 ? null : decode(bytes.toByteArray());
    }

    /** Returns whether more has been sent already, as from a pipe or a paste. */
    public boolean isWaiting() throws IOException {
        return in.available() > (afterReturn ? 1 : 0);
    }

    /** Reads a byte, with CR and CRLF as LF. Looking ahead for the LF could wait for input that never comes. */
    private int read() throws IOException {
        int next = in.read();
        if (afterReturn && next == '\n') {
            next = in.read();
        }
        afterReturn = next == '\r';
        return afterReturn ? '\n' : next;
    }

    private static boolean endsLine(int next) {
        return next < 0 || next == '\n';
    }

    private String decode(byte[] bytes) {
        try {
            String line = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return line.startsWith("\uFEFF") ? line.substring(1) : line;
        } catch (CharacterCodingException e) {
            throw bad("is not UTF-8");
        }
    }

    private IllegalArgumentException bad(String fault) {
        return new IllegalArgumentException("line " + number + " of the input " + fault);
    }
}
