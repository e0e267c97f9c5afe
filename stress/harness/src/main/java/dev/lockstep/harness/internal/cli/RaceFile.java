package dev.lockstep.harness.internal.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Toml;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to race, from a {@code race.toml} or from the command line. A command that is not there is empty.
 *
 * @param directory where the commands run, or null for the root
 * @param from is copied into the root before the set-up
 * @param observe is null unless serial runs judge the outcome, and empty if that is the tree
 * @param actors commands by name, in the file's order
 * @param options the values of the command's options that the file holds, by their names
 */
record RaceFile(
        String name,
        @Nullable Path directory,
        @Nullable Path from,
        String setup,
        String check,
        @Nullable String observe,
        Map<String, String> actors,
        Map<String, List<String>> options) {
    /** Those that say what is searched. Where the results go is for whoever runs it. */
    static final List<String> OPTIONS = List.of(
            "time",
            "max-schedules",
            "preemptions",
            "stall",
            "seed",
            "kill",
            "io-errors",
            "power-loss",
            "weaken",
            "keep-going",
            "known",
            "ignore",
            "stay",
            "patience",
            "max-steps",
            "jobs");

    private static final List<String> KEYS = List.of("setup", "check", "observe", "from", "in-root", "actors");

    /** Linux takes 128 KiB in one argument, and a char is three bytes at most. */
    private static final int MAX_COMMAND_CHARS = 40_000;

    static RaceFile read(Path file) {
        Map<String, JsonNode> values = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : parse(file).properties()) {
            String key = entry.getKey().toLowerCase(Locale.ROOT).replace('_', '-');
            if (!KEYS.contains(key) && !OPTIONS.contains(key)) {
                throw refusal(
                        file,
                        "unknown key \"" + entry.getKey()
                                + "\"; the keys are setup, check and [actors], observe, from, in-root, and the options "
                                + String.join(", ", OPTIONS));
            }
            if (values.put(key, entry.getValue()) != null) {
                throw refusal(file, key + " is given twice");
            }
        }
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        JsonNode from = values.get("from");
        if (from != null && !from.isTextual()) {
            throw refusal(file, "from must be a folder's name in quotes");
        }
        JsonNode inRoot = values.getOrDefault("in-root", BooleanNode.FALSE);
        if (!inRoot.isBoolean()) {
            throw refusal(file, "in-root must be true or false");
        }
        JsonNode observe = values.getOrDefault("observe", BooleanNode.FALSE);
        return new RaceFile(
                file.toString(),
                inRoot.booleanValue() ? null : folder,
                from == null ? null : folder.resolve(from.textValue()),
                command(file, "setup", values.getOrDefault("setup", TextNode.valueOf(""))),
                command(file, "check", values.getOrDefault("check", TextNode.valueOf(""))),
                observe.isBoolean() ? observe.booleanValue() ? "" : null : command(file, "observe", observe),
                actors(file, values.get("actors")),
                options(file, values));
    }

    private static Map<String, String> actors(Path file, @Nullable JsonNode table) {
        if (table == null || !table.isObject() || table.isEmpty()) {
            throw refusal(file, "it needs an [actors] table with a name and a command for each actor");
        }
        Map<String, String> actors = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> actor : table.properties()) {
            actors.put(actor.getKey(), actor(file, actor.getKey(), actor.getValue()));
        }
        return actors;
    }

    private static String actor(Path file, String name, JsonNode value) {
        // TOML puts every line after [actors] into that table. A check that ran as an actor would judge nothing.
        String key = name.toLowerCase(Locale.ROOT);
        if (key.equals("setup")
                || key.equals("check")
                || (!value.isTextual() && (KEYS.contains(key) || OPTIONS.contains(key)))) {
            throw refusal(file, name + " must come above [actors], or it is read as an actor");
        }
        String command = command(file, "actor " + name, value);
        if (command.isEmpty()) {
            throw refusal(file, "actor " + name + " has no command");
        }
        return command;
    }

    private static Map<String, List<String>> options(Path file, Map<String, JsonNode> values) {
        Map<String, List<String>> options = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (OPTIONS.contains(key) && !value.equals(BooleanNode.FALSE)) {
                List<JsonNode> each = value.isArray() ? value.valueStream().toList() : List.of(value);
                if (!each.stream().allMatch(JsonNode::isValueNode)) {
                    throw refusal(file, key + " must be a value, or a list of them");
                }
                options.put(
                        key,
                        each.stream()
                                .map(one -> one.isBoolean() ? "" : one.asText())
                                .toList());
            }
        });
        return options;
    }

    private static String command(Path file, String what, JsonNode value) {
        if (!value.isTextual()) {
            throw refusal(file, what + " must be a shell command in quotes");
        }
        return checked(file + ": " + what, value.textValue());
    }

    static String checked(String what, String command) {
        if (command.length() > MAX_COMMAND_CHARS) {
            throw Abort.unusable(what + " is longer than " + MAX_COMMAND_CHARS + " characters; put it in a script");
        }
        if (command.contains("\0")) {
            throw Abort.unusable(what + " holds a NUL character");
        }
        return command.isBlank() ? "" : command;
    }

    /** For what {@code lockstep race} runs. It replaces no file. */
    void save(Path file) {
        var toml = new TomlMapper();
        ObjectNode keys = toml.createObjectNode().put("in-root", true);
        if (from != null) {
            keys.put(
                    "from",
                    requireNonNull(file.toAbsolutePath().normalize().getParent())
                            .relativize(from.normalize())
                            .toString());
        }
        if (!setup.isEmpty()) {
            keys.put("setup", setup);
        }
        keys.set("observe", "".equals(observe) ? BooleanNode.TRUE : TextNode.valueOf(observe));
        options.forEach((name, values) -> keys.set(
                name,
                values.equals(List.of(""))
                        ? BooleanNode.TRUE
                        : toml.valueToTree(values.size() == 1 ? values.get(0) : values)));
        try {
            Files.writeString(
                    file,
                    toml.writeValueAsString(keys) + "\n[actors]\n" + toml.writeValueAsString(actors),
                    StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw Abort.unusable("--save: "
                    + (e instanceof FileAlreadyExistsException ? file + " exists already" : "cannot write " + file));
        }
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
