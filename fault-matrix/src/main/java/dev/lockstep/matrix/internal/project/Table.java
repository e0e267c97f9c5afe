package dev.lockstep.matrix.internal.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lockstep.internal.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One table of the configuration, read strictly: a misspelt key must not fall back to a default. */
record Table(Path file, Path root, String prefix, JsonNode node) {
    void allow(String... keys) {
        for (var entry : node.properties()) {
            if (!List.of(keys).contains(entry.getKey())) {
                throw bad(entry.getKey(), "is not a setting; the settings here are " + String.join(", ", keys));
            }
        }
    }

    Table table(String key) {
        if (!node.path(key).isObject()) {
            throw bad(key, "must be a section: [" + prefix + key + "]");
        }
        return new Table(file, root, prefix + key + ".", node.path(key));
    }

    /** One section, or several of the same name. */
    List<Table> tables(String key) {
        JsonNode value = node.path(key);
        if (value.isArray() && !value.isEmpty() && value.valueStream().allMatch(JsonNode::isObject)) {
            return value.valueStream()
                    .map(each -> new Table(file, root, prefix + key + ".", each))
                    .toList();
        }
        return List.of(table(key));
    }

    boolean flag(String key) {
        if (node.has(key) && !node.path(key).isBoolean()) {
            throw bad(key, "must be true or false");
        }
        return node.path(key).asBoolean();
    }

    String text(String key, String fallback) {
        if (node.has(key) && !node.path(key).isTextual()) {
            throw bad(key, "must be a string");
        }
        return node.path(key).asText(fallback);
    }

    List<String> texts(String key, String... fallback) {
        JsonNode value = node.path(key);
        if (value.isMissingNode()) {
            return List.of(fallback);
        }
        List<JsonNode> items = value.isArray() ? value.valueStream().toList() : List.of(value);
        if (!items.stream().allMatch(JsonNode::isTextual)) {
            throw bad(key, "must be a string or a list of strings");
        }
        return items.stream().map(JsonNode::asText).toList();
    }

    Path path(String key, String fallback) {
        return root.resolve(text(key, fallback)).normalize();
    }

    List<Path> paths(String key, String... fallback) {
        return texts(key, fallback).stream()
                .map(root::resolve)
                .map(Path::normalize)
                .toList();
    }

    Duration seconds(String key, int fallback) {
        JsonNode value = node.path(key);
        if (node.has(key) && !(value.isNumber() && value.asDouble() > 0 && value.asDouble() <= 86_400)) {
            throw bad(key, "must be a number of seconds, above 0 and at most 86400");
        }
        return Duration.ofMillis((long) Math.ceil(value.asDouble(fallback) * 1000));
    }

    BadInputException bad(String key, String problem) {
        return new BadInputException(file + ": " + prefix + key + " " + problem);
    }
}
