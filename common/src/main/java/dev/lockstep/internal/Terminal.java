package dev.lockstep.internal;

import java.util.regex.Pattern;

/** Keeps users' text from steering a terminal, by spelling out control and format characters. */
public final class Terminal {
    private static final Pattern IN_A_LINE = Pattern.compile("[\\p{Cc}\\p{Cf}]");
    private static final Pattern IN_A_TEXT = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\n\t]]");

    private Terminal() {}

    /** Keeps line breaks and tabs. */
    public static String plain(String text) {
        return spellOut(IN_A_TEXT, text.replace("\r\n", "\n"));
    }

    /** For a name, which must not break its line either. */
    public static String oneLine(String text) {
        return isPlainAscii(text) ? text : spellOut(IN_A_LINE, text);
    }

    private static String spellOut(Pattern unsafe, String text) {
        return unsafe.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }

    /** Spares most steps of a search the pattern, which is slow enough to show there. */
    private static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}
