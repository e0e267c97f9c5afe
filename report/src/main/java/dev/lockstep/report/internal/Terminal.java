package dev.lockstep.report.internal;

import java.util.regex.Pattern;

/** Keeps text from tests and patches from steering a terminal. */
public final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\n\t]]");

    private Terminal() {}

    /** Spells out control characters, other than line feeds and tabs. */
    public static String plain(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n"))
                .replaceAll(
                        found -> String.format("\\\\u%04x", (int) found.group().charAt(0)));
    }
}
