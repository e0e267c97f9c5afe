package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.locks.FileLocks;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;

/**
 * All that a command takes from its process. Every path is resolved against the working directory, so it lies on the
 * same file system.
 *
 * @param system the value of {@code os.name}
 */
public record Surroundings(
        Map<String, String> environment,
        Path workingDirectory,
        String system,
        InputStream in,
        Terminal terminal,
        Clock clock,
        FileLocks locks) {

    static Surroundings ofThisProcess() {
        return new Surroundings(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                System.getProperty("os.name"),
                System.in,
                Terminal.ofThisProcess(),
                Clock.systemUTC(),
                FileLocks.system());
    }

    Path path(String text) {
        Path path = workingDirectory.getFileSystem().getPath(decoded(text));
        // Java loses a working directory that the locale cannot spell, and all that is in it would look missing.
        if (!path.isAbsolute() && Files.notExists(workingDirectory)) {
            throw new IllegalArgumentException("cannot find the working directory " + workingDirectory
                    + "; if its name is not ASCII, set LC_ALL=C.UTF-8");
        }
        return workingDirectory.resolve(path);
    }

    /** Refuses an argument that the locale mangled: stored, it would be wrong, and as a path it would look missing. */
    static String decoded(String argument) {
        if (argument.indexOf('\uFFFD') >= 0) {
            throw new IllegalArgumentException("this locale cannot decode \"" + argument + "\"; set LC_ALL=C.UTF-8");
        }
        return argument;
    }

    /** Returns the path in a variable. An empty one counts as not set. */
    Optional<Path> variable(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .map(this::path);
    }

    /** Is {@link #variable} for a program that ignores a relative path there. */
    Optional<Path> absoluteVariable(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> new File(value).isAbsolute())
                .map(this::path);
    }

    boolean isWindows() {
        return system.startsWith("Windows");
    }

    Path home() {
        return variable("HOME")
                .or(() -> variable("USERPROFILE"))
                .orElseThrow(() -> new IllegalArgumentException("HOME is not set, so the default paths are unknown"));
    }

    /** Returns where macOS and Windows keep a program's data. Other systems have no such place. */
    Optional<Path> applicationData() {
        if (isWindows()) {
            return variable("LOCALAPPDATA").or(() -> Optional.of(home().resolve("AppData/Local")));
        }
        return system.startsWith("Mac") ? Optional.of(home().resolve("Library/Application Support")) : Optional.empty();
    }

    Path defaultRoot() {
        return variable("XDG_DATA_HOME")
                .orElseGet(() -> home().resolve(".local/share"))
                .resolve("zero/sessions");
    }

    Path configFile() {
        return variable("XDG_CONFIG_HOME")
                .or(() -> isWindows() ? variable("APPDATA").or(() -> variable("AppData")) : Optional.empty())
                .orElseGet(() -> home().resolve(".config"))
                .resolve("zero/config.json");
    }
}
