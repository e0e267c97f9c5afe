package dev.lockstep.harness.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lock, a sync, an {@code O_EXCL} or a {@code RENAME_NOREPLACE}, which a search can turn off.
 *
 * @param bytes of an {@code fcntl} lock that is not on the whole file, such as {@code 0-7}; else empty
 * @param path relative to the root. A {@code *} stands for a part of a name that differs from run to run.
 * @param except the paths and narrower patterns that it fits, and that are guards of their own
 */
public record Guard(Kind kind, String bytes, String path, List<String> except) {
    private static final Pattern WORD =
            Pattern.compile("([A-Za-z_-]+)(?:,([0-9]+(?:-[0-9]*)?))?:((?:[^%]|%\\p{XDigit}{2})++)");

    public enum Kind {
        EXCLUSIVE_FLOCK("exclusive flock"),
        SHARED_FLOCK("shared flock"),
        EXCLUSIVE_FCNTL("exclusive fcntl lock"),
        SHARED_FCNTL("shared fcntl lock"),
        FSYNC("fsync"),
        FDATASYNC("fdatasync"),
        MSYNC("msync"),
        SYNCFS("sync of the file system"),
        O_SYNC("O_SYNC"),
        O_EXCL("O_EXCL"),
        RENAME_NOREPLACE("RENAME_NOREPLACE");

        private final String words;

        Kind(String words) {
            this.words = words;
        }

        /** Only a power cut can tell that such a guard is gone, so the driver need not know. */
        public boolean isSync() {
            return compareTo(FSYNC) >= 0 && compareTo(O_SYNC) <= 0;
        }

        private String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Returns the guard that a step has, if any. The function makes a path relative to the root. */
    public static @Nullable Guard of(Operation step, UnaryOperator<String> shown) {
        Kind kind = kindOf(step);
        if (kind == null) {
            return null;
        }
        Operation.Range range = step.has(Flag.FCNTL) ? step.range() : null;
        String bytes = range == null || (range.first() == 0 && range.last() == Long.MAX_VALUE)
                ? ""
                : range.first()
                        + (range.last() == range.first()
                                ? ""
                                : "-" + (range.last() == Long.MAX_VALUE ? "" : range.last()));
        return new Guard(
                kind, bytes, shown.apply(kind == Kind.RENAME_NOREPLACE ? step.target() : step.path()), List.of());
    }

    private static @Nullable Kind kindOf(Operation step) {
        if (step.op() == Op.SYNC && !step.has(Flag.UNPROMISED)) {
            if (step.has(Flag.WHOLE_DISK)) {
                return Kind.SYNCFS;
            }
            return step.range() != null ? Kind.MSYNC : step.has(Flag.DATA_ONLY) ? Kind.FDATASYNC : Kind.FSYNC;
        }
        if (step.op() == Op.WRITE && step.has(Flag.DURABLE)) {
            return Kind.O_SYNC;
        }
        if (!step.has(Flag.GUARDS)) {
            return null;
        }
        return switch (step.op()) {
            case LOCK_EXCLUSIVE -> step.has(Flag.FCNTL) ? Kind.EXCLUSIVE_FCNTL : Kind.EXCLUSIVE_FLOCK;
            case LOCK_SHARED -> step.has(Flag.FCNTL) ? Kind.SHARED_FCNTL : Kind.SHARED_FLOCK;
            case RENAME -> Kind.RENAME_NOREPLACE;
            default -> Kind.O_EXCL;
        };
    }

    /** What a step with this guard does to the files once the guard is off. */
    public Operation weakened(Operation step) {
        return switch (kind) {
            case O_EXCL -> step.without(Flag.EXCLUSIVE);
            case O_SYNC -> step.without(Flag.DURABLE);
            case RENAME_NOREPLACE -> step;
            // It would have replaced an exclusive lock, which must not outlast it.
            case SHARED_FCNTL ->
                Operation.onHandle(Op.UNLOCK, step.path(), step.handle(), Flag.FCNTL, Flag.PARTIAL)
                        .over(Objects.requireNonNullElse(step.range(), Operation.Range.WHOLE));
            default -> Operation.gate("a guard that is off");
        };
    }

    /** Whether to turn this off is to turn that one off too. */
    public boolean covers(Guard other) {
        return kind == other.kind
                && bytes.equals(other.bytes)
                && fits(other.path, path)
                && except.stream().noneMatch(pattern -> fits(other.path, pattern));
    }

    private static boolean fits(String path, String pattern) {
        return pattern.contains("*")
                ? path.matches(
                        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining("[^/]*")))
                : path.equals(pattern);
    }

    public Guard on(String pattern, List<String> others) {
        return new Guard(kind, bytes, pattern, others);
    }

    /** As a schedule holds it, with no space or quote. */
    public String word() {
        return kind.word() + (bytes.isEmpty() ? "" : "," + bytes) + ":"
                + Stream.concat(Stream.of(path), except.stream())
                        .map(each -> URLEncoder.encode(each, UTF_8).replace("%2F", "/"))
                        .collect(Collectors.joining("!"));
    }

    public static Optional<Guard> parse(String word) {
        Matcher parts = WORD.matcher(word);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<String> paths = Stream.of(parts.group(3).split("!", -1))
                .map(each -> URLDecoder.decode(each, UTF_8))
                .toList();
        return Stream.of(Kind.values())
                .filter(kind -> kind.word().equalsIgnoreCase(parts.group(1)))
                .findFirst()
                .map(kind -> new Guard(
                        kind, Objects.toString(parts.group(2), ""), paths.get(0), paths.subList(1, paths.size())));
    }

    @Override
    public String toString() {
        return kind.words + " on " + path
                + (bytes.isEmpty() ? "" : (bytes.contains("-") ? ", bytes " : ", byte ") + bytes);
    }
}
