package dev.lockstep.sessions.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.internal.disk.Json;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * A command's output. Whatever is printed through here is harmless, whoever wrote the text.
 *
 * @param interactive whether a person is watching stderr
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean interactive) {

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17, 21 and 25.
    static Terminal ofThisProcess() {
        // Java 17 cannot ask about stderr alone, so the script asks for it.
        String told = System.getProperty("sessions.terminal");
        boolean interactive = told == null ? System.console() != null : Boolean.parseBoolean(told);
        return new Terminal(writer(FileDescriptor.out), writer(FileDescriptor.err), interactive);
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8)));
    }

    /** Prints one line on stdout, which is flushed when the command ends. */
    void line(String text) {
        out.print(harmless(text) + "\n");
    }

    /** Prints one line on stderr. */
    void remark(String text) {
        out.flush();
        err.print(harmless(text) + "\n");
        err.flush();
    }

    void warn(String text) {
        remark("warning: " + text);
    }

    void json(@Nullable Object value) throws IOException {
        escaped(Json.indented(value));
    }

    void jsonLine(@Nullable Object value) throws IOException {
        escaped(Json.line(value));
    }

    private void escaped(String json) {
        int start = 0;
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            // JSON itself escapes only the controls below a space. Zero escapes markup too.
            if ((c != '\n' && isControl(c)) || c == '<' || c == '>' || c == '&') {
                out.write(json, start, i - start);
                out.printf("\\u%04x", (int) c);
                start = i + 1;
            }
        }
        out.write(json, start, json.length() - start);
    }

    /** Puts a space in place of each character that could start a line, move the cursor or reverse the text. */
    static String harmless(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (isControl(characters[i])) {
                characters[i] = ' ';
            }
        }
        return new String(characters);
    }

    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
