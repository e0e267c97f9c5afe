package dev.lockstep.sessions.internal.disk;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 3339, with all that it allows and {@code Instant.parse} does not: a space, lower case, long fractions. */
public final class Timestamps {
    private static final Pattern FORM = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)[Tt ](\\d\\d):(\\d\\d):(\\d\\d)"
            + "(?:[.,](\\d{1,9})\\d*)? ?([Zz]|[+-]\\d\\d(?::?\\d\\d)?)?");

    private Timestamps() {}

    /** Returns null for text that is no date, or has no offset. */
    public static @Nullable Instant parse(String text) {
        return parse(text, null);
    }

    /** Returns null for text that is no date, or has no offset when none is implied. */
    public static @Nullable Instant parse(String text, @Nullable ZoneOffset implied) {
        Matcher parts = FORM.matcher(text.strip());
        // Year 1 is how Go writes a time that was never set.
        if (!parts.matches() || field(parts, 1) <= 1) {
            return null;
        }
        try {
            ZoneOffset offset = parts.group(8) == null
                    ? implied
                    : ZoneOffset.of(parts.group(8).toUpperCase(Locale.ROOT));
            int nanos = parts.group(7) == null ? 0 : Integer.parseInt((parts.group(7) + "00000000").substring(0, 9));
            LocalDateTime local = LocalDateTime.of(
                    field(parts, 1),
                    field(parts, 2),
                    field(parts, 3),
                    field(parts, 4),
                    field(parts, 5),
                    field(parts, 6),
                    nanos);
            return offset == null ? null : local.toInstant(offset);
        } catch (DateTimeException noSuchDate) {
            return null;
        }
    }

    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static int field(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }
}
