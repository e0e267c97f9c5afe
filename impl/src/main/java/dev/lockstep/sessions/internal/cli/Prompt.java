package dev.lockstep.sessions.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Asks a question and reads one line. It reads no further, so the next answer stays in the input. */
record Prompt(InputStream in, Terminal terminal) {
    private static final int LIMIT_IN_KIB = 64;

    /** Returns the answer without the space around it. The end of input is an empty answer. */
    String ask(String question) throws IOException {
        terminal.out().print(Terminal.harmless(question) + " ");
        terminal.out().flush();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = in.read();
        for (; next >= 0 && next != '\n' && line.size() <= LIMIT_IN_KIB << 10; next = in.read()) {
            line.write(next);
        }
        // Only a terminal echoes the end of the line.
        if (next != '\n' || !terminal.interactive()) {
            terminal.line("");
        }
        if (line.size() > LIMIT_IN_KIB << 10) {
            throw new IllegalArgumentException("the answer is longer than the limit of " + LIMIT_IN_KIB + " KiB");
        }
        return line.toString(UTF_8).replace("\uFEFF", "").strip();
    }
}
