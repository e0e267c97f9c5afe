package dev.lockstep.sessions.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.sessions.internal.config.Config;
import dev.lockstep.sessions.internal.config.ConfigException;
import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Read or change the user's settings.")
final class ConfigCommand {
    private static final String KEY = "A dotted path, such as " + Config.RETENTION + ".";

    private final SessionsCommand sessions;

    ConfigCommand(SessionsCommand sessions) {
        this.sessions = sessions;
    }

    @Command(description = "Print a setting. Exits 1 if it is not set.")
    int get(@Parameters(paramLabel = "KEY", description = KEY) String key) throws ConfigException, IOException {
        Config config = config();
        Object value = config.get(key);
        if (value == null) {
            throw new IOException(key + " is not set in " + config.file());
        } else if (value instanceof String text) {
            sessions.terminal().line(text);
        } else {
            sessions.terminal().json(value);
        }
        return 0;
    }

    @Command(description = "Change a setting, and keep all the others.")
    int set(
            @Parameters(paramLabel = "KEY", description = KEY) String key,
            @Parameters(paramLabel = "VALUE", description = "JSON, or else plain text.") String value)
            throws ConfigException, IOException {
        config().set(
                        key,
                        jsonOrText(Surroundings.decoded(value)),
                        sessions.surroundings().locks());
        return 0;
    }

    private Config config() {
        return new Config(sessions.surroundings().configFile());
    }

    private static @Nullable Object jsonOrText(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        try {
            return Json.parse(bytes, 0, bytes.length);
        } catch (IOException plainText) {
            return value;
        }
    }
}
