package dev.lockstep.harness.internal.cli;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 500ms}, {@code 1.5s} or {@code 1h30m}. A bare number is seconds. */
final class Durations implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(365);

    /** Also takes none at all. */
    static final class OrZero implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String typed) {
            return typed.matches("(?i) *0+(\\.0*)? *(ms|s|m|h)? *") ? Duration.ZERO : new Durations().convert(typed);
        }
    }

    @Override
    public Duration convert(String typed) {
        String text = typed.replace(" ", "").toLowerCase(Locale.ROOT);
        try {
            Duration time = text.matches("\\d{1,9}ms")
                    ? Duration.ofMillis(Long.parseLong(text.replace("ms", "")))
                    : Duration.parse("PT" + text + (text.matches("[\\d.]+") ? "s" : ""));
            if (time.toSeconds() > LONGEST.toSeconds() || time.isNegative() || time.toMillis() == 0) {
                throw new TypeConversionException("'" + typed + "' is not between 1ms and a year");
            }
            return time;
        } catch (DateTimeParseException e) {
            throw new TypeConversionException("'" + typed + "' is not a time such as 60s, 10m or 1h30m");
        }
    }
}
