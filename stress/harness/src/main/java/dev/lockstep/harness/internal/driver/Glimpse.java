package dev.lockstep.harness.internal.driver;

import java.nio.ByteBuffer;

/**
 * What a driver can tell of a step for a person to read. Each part may be empty.
 *
 * @param call a truer name than that of its operation
 * @param data the start of what it read or wrote, in quotes
 */
public record Glimpse(String call, String data, String program) {
    public static final Glimpse NONE = new Glimpse("", "", "");

    /** One more than is shown, to tell whether there is more. */
    public static final int BYTES = 21;

    /** Spells bytes as a shell's {@code printf} would take them. */
    public static String quote(ByteBuffer bytes) {
        StringBuilder text = new StringBuilder("\"");
        int at = 0;
        for (; at < bytes.remaining() && text.length() < BYTES; at++) {
            int each = Byte.toUnsignedInt(bytes.get(bytes.position() + at));
            text.append(
                    switch (each) {
                        case '\n' -> "\\n";
                        case 0 -> "\\0";
                        case '"', '\\' -> "\\" + (char) each;
                        default -> each >= ' ' && each <= '~' ? Character.toString(each) : "\\x%02x".formatted(each);
                    });
        }
        return text + (at < bytes.remaining() ? "\"..." : "\"");
    }
}
