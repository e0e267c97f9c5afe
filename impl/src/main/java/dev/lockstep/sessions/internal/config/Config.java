package dev.lockstep.sessions.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.internal.disk.Causes;
import dev.lockstep.sessions.internal.disk.Disk;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.internal.disk.Keys;
import dev.lockstep.sessions.internal.disk.MalformedFileException;
import dev.lockstep.sessions.internal.disk.PrivateFiles;
import dev.lockstep.sessions.internal.disk.Turn;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user's {@code config.json}. A key is a dotted path, such as {@code sessions.retentionDays}. */
public record Config(Path file) {
    public static final String RETENTION = "sessions.retentionDays";
    public static final int MAX_DAYS = 36_500;
    private static final int LIMIT_IN_MIB = 4;

    public Optional<Duration> retention() throws ConfigException {
        Object days = get(RETENTION);
        return days instanceof Number number && number.intValue() > 0
                ? Optional.of(Duration.ofDays(number.intValue()))
                : Optional.empty();
    }

    public @Nullable Object get(String key) throws ConfigException {
        try {
            return find(load(), key);
        } catch (IOException e) {
            throw new ConfigException(Causes.describe(e));
        }
    }

    /** Changes one key. A file that is not valid is left as it is, since it may hold settings worth mending. */
    public void set(String key, @Nullable Object value, FileLocks locks) throws ConfigException, IOException {
        try {
            changed(key, value);
            Path target = target();
            Path directory = Objects.requireNonNull(target.toAbsolutePath().getParent());
            PrivateFiles.createDirectories(directory);
            Turn.take(locks, directory, () -> {}, () -> {
                PrivateFiles.replace(target, changed(key, value));
                PrivateFiles.syncDirectory(directory);
                return target;
            });
        } catch (MalformedFileException e) {
            throw new ConfigException(Causes.describe(e) + "; nothing was changed");
        }
    }

    private byte[] changed(String key, @Nullable Object value) throws IOException {
        Map<String, Object> settings = load();
        List<String> path = path(key);
        Map<String, Object> section = settings;
        for (String name : path.subList(0, path.size() - 1)) {
            Map<String, Object> inner = section(section, name);
            Keys.put(section, name, inner);
            section = inner;
        }
        String last = path.get(path.size() - 1);
        Keys.requireOneSpelling(file, section, last);
        Keys.put(section, last, value);
        validate(settings);
        return Json.indented(settings).getBytes(UTF_8);
    }

    /** People link their config from a dotfiles repository, so the link is followed and kept. */
    private Path target() throws IOException {
        return Disk.lookUp(file) == null ? file : file.toRealPath();
    }

    private Map<String, Object> load() throws IOException {
        byte[] bytes = Disk.read(target(), LIMIT_IN_MIB);
        if (bytes == null || Json.isBlank(bytes, 0, bytes.length)) {
            return new LinkedHashMap<>();
        }
        Map<String, Object> settings = Json.parseObject(file, bytes);
        validate(settings);
        return settings;
    }

    private void validate(Map<String, Object> settings) throws IOException {
        Object days = find(settings, RETENTION);
        if (days != null && !(days instanceof Number && isDayCount(new BigDecimal(days.toString())))) {
            throw new MalformedFileException(
                    file,
                    RETENTION + " must be a whole number from 0 to " + MAX_DAYS + ", not "
                            + Json.line(days).strip());
        }
    }

    private static boolean isDayCount(BigDecimal days) {
        return days.signum() >= 0
                && days.compareTo(BigDecimal.valueOf(MAX_DAYS)) <= 0
                && days.stripTrailingZeros().scale() <= 0;
    }

    private @Nullable Object find(Map<String, Object> settings, String key) throws MalformedFileException {
        List<String> path = path(key);
        Map<String, Object> section = settings;
        for (String name : path.subList(0, path.size() - 1)) {
            section = section(section, name);
        }
        String last = path.get(path.size() - 1);
        Keys.requireOneSpelling(file, section, last);
        return Keys.get(section, last);
    }

    private Map<String, Object> section(Map<String, Object> outer, String name) throws MalformedFileException {
        Keys.requireOneSpelling(file, outer, name);
        Object value = Keys.get(outer, name);
        Map<String, Object> section = value == null ? new LinkedHashMap<>() : Json.asObject(value);
        if (section == null) {
            throw new MalformedFileException(file, name + " must be a JSON object to hold other settings");
        }
        return section;
    }

    private static List<String> path(String key) {
        List<String> path = List.of(key.split("\\.", -1));
        if (path.stream().anyMatch(String::isBlank)) {
            throw new IllegalArgumentException("\"" + key + "\" is not a key; write it like " + RETENTION);
        }
        return path;
    }
}
