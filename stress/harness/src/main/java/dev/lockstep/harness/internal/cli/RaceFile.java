package dev.lockstep.harness.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Toml;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The commands of a {@code race.toml}.
 *
 * @param setup empty if there is none
 * @param check empty if there is none
 * @param actors commands by name, in the file's order
 */
record RaceFile(Path file, String setup, String check, Map<String, String> actors) {
    private static final List<String> KEYS = List.of("setup", "check", "actors");
    /** Linux takes 128 KiB in one argument, and a char is three bytes at most. */
    private static final int MAX_COMMAND_CHARS = 40_000;

    Path directory() {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    static RaceFile read(Path file) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : parse(file).properties()) {
            String key = entry.getKey().toLowerCase(Locale.ROOT);
            if (!KEYS.contains(key)) {
                throw refusal(file, "unknown key \"" + entry.getKey() + "\"; the keys are setup, check and [actors]");
            }
            if (values.put(key, entry.getValue()) != null) {
                throw refusal(file, key + " is given twice");
            }
        }
        JsonNode table = values.get("actors");
        if (table == null || !table.isObject() || table.isEmpty()) {
            throw refusal(file, "it needs an [actors] table with a name and a command for each actor");
        }
        Map<String, String> actors = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> actor : table.properties()) {
            actors.put(actor.getKey(), actor(file, actor.getKey(), actor.getValue()));
        }
        JsonNode setup = values.get("setup");
        JsonNode check = values.get("check");
        return new RaceFile(
                file,
                setup == null ? "" : command(file, "setup", setup),
                check == null ? "" : command(file, "check", check),
                actors);
    }

    private static String actor(Path file, String name, JsonNode value) {
        // TOML puts every line after [actors] into that table. A check that ran as an actor would judge nothing.
        if (name.equalsIgnoreCase("setup") || name.equalsIgnoreCase("check")) {
            throw refusal(file, name + " must come above [actors], or it is read as an actor");
        }
        String command = command(file, "actor " + name, value);
        if (command.isEmpty()) {
            throw refusal(file, "actor " + name + " has no command");
        }
        return command;
    }

    private static String command(Path file, String what, JsonNode value) {
        if (!value.isTextual()) {
            throw refusal(file, what + " must be a shell command in quotes");
        }
        String command = value.textValue();
        if (command.length() > MAX_COMMAND_CHARS) {
            throw refusal(file, what + " is longer than " + MAX_COMMAND_CHARS + " characters; put it in a script");
        }
        if (command.contains("\0")) {
            throw refusal(file, what + " holds a NUL character");
        }
        return command.isBlank() ? "" : command;
    }

    private static JsonNode parse(Path file) {
        try {
            return Toml.read(file);
        } catch (BadInputException e) {
            throw Abort.unusable(String.valueOf(e.getMessage()));
        }
    }

    private static Abort refusal(Path file, String why) {
        return Abort.unusable(file + ": " + why);
    }
}
