package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.internal.config.Config;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code --older-than}: whole days, or a duration as Go writes it. */
final class Age {
    private static final int MAX_LENGTH = 100;
    private static final Pattern DAYS = Pattern.compile("\\d+d");
    private static final Pattern PART = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(ns|[uµμ]s|ms|s|m|h)");
    private static final Pattern GO = Pattern.compile("[+-]?(0|(" + PART.pattern() + ")+)");

    private Age() {}

    static Duration parse(String value) {
        String text = value.strip();
        if (text.isEmpty()) {
            throw new IllegalArgumentException("--older-than needs a value, such as 30d or 720h");
        }
        BigDecimal nanoseconds = BigDecimal.ZERO;
        if (text.length() <= MAX_LENGTH && DAYS.matcher(text).matches()) {
            nanoseconds = times(text.substring(0, text.length() - 1), Duration.ofDays(1));
        } else if (text.length() <= MAX_LENGTH && GO.matcher(text).matches()) {
            for (Matcher part = PART.matcher(text); part.find(); ) {
                nanoseconds = nanoseconds.add(times(part.group(1), unit(part.group(2))));
            }
        } else {
            throw new IllegalArgumentException(
                    "--older-than " + text + " is not an age; use whole days (30d) or a duration (720h, 36h30m)");
        }
        if (nanoseconds.compareTo(times(String.valueOf(Config.MAX_DAYS), Duration.ofDays(1))) > 0) {
            throw new IllegalArgumentException(
                    "--older-than " + text + " is over the limit of " + Config.MAX_DAYS + "d");
        }
        Duration age = Duration.ofNanos(nanoseconds.longValue());
        return text.startsWith("-") ? age.negated() : age;
    }

    private static BigDecimal times(String count, Duration unit) {
        return new BigDecimal(count).multiply(BigDecimal.valueOf(unit.toNanos()));
    }

    private static Duration unit(String name) {
        return switch (name) {
            case "h" -> Duration.ofHours(1);
            case "m" -> Duration.ofMinutes(1);
            case "s" -> Duration.ofSeconds(1);
            case "ms" -> Duration.ofMillis(1);
            case "ns" -> Duration.ofNanos(1);
            default -> Duration.ofNanos(1000);
        };
    }
}
