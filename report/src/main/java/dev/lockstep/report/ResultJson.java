package dev.lockstep.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The JSON of a result: the record's components, after a {@code version}. */
final class ResultJson {
    /** Version 1 has no such key, no gaps in exploration.json and no fingerprint in fault-matrix.json. */
    private static final int VERSION = 2;

    /** A key that is left out reads as empty, zero or false, none of which counts as a pass. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL))
            .build();

    /** The control and format characters that JSON need not escape, and that would still steer a terminal. */
    private static final Pattern LEFT_RAW = Pattern.compile("[\\x7f-\\x9f\\p{Cf}]");

    private ResultJson() {}

    static <T> T read(Path file, Class<T> type) throws IOException {
        return parse(Files.readAllBytes(file), file.toString(), type);
    }

    static <T> T parse(byte[] json, String source, Class<T> type) throws IOException {
        try {
            JsonNode tree = JSON.readTree(json);
            if (!tree.isObject()) {
                throw new IOException(source + " holds no results");
            }
            JsonNode version = tree.path("version");
            if (!version.isMissingNode() && !(version.isInt() && version.asInt() >= 1 && version.asInt() <= VERSION)) {
                throw new IOException(
                        source + " has format version " + version + ", and this Lockstep reads 1 to " + VERSION);
            }
            return JSON.treeToValue(tree, type);
        } catch (JacksonException e) {
            throw new IOException(source + " is not a valid result file: " + e.getOriginalMessage(), e);
        }
    }

    static String text(Object result) {
        ObjectNode keys = JSON.valueToTree(result);
        String json =
                JSON.createObjectNode().put("version", VERSION).setAll(keys).toPrettyString();
        return LEFT_RAW.matcher(json)
                .replaceAll(found ->
                        found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining()));
    }

    /** A reader sees the old file or the new one, never a part. */
    static void write(Path file, Object result) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Path temporary = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        Files.write(temporary, (text(result) + "\n").getBytes(UTF_8));
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
