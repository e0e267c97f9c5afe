package dev.lockstep.sessions.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON as maps and lists. Key order, nulls and exact numbers survive a rewrite. */
public final class Json {
    /** Zero takes a text of any length, and whatever is parsed here has a limit on its size already. */
    private static final StreamReadConstraints LIMITS = StreamReadConstraints.builder()
            .maxStringLength(Integer.MAX_VALUE)
            .maxNameLength(Integer.MAX_VALUE)
            .build();

    private static final JSON CODEC = JSON.builder(
                    JsonFactory.builder().streamReadConstraints(LIMITS).build())
            .enable(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS, JSON.Feature.WRITE_NULL_PROPERTIES)
            .enable(JSON.Feature.FAIL_ON_UNKNOWN_TYPE_WRITE)
            .disable(JSON.Feature.USE_DEFERRED_MAPS)
            .build();

    private static final JSON LAST_KEY_WINS = CODEC.without(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS);
    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private Json() {}

    /** Parses exactly one value, and refuses an object that has a key twice. */
    public static @Nullable Object parse(byte[] bytes, int offset, int length) throws IOException {
        return parse(CODEC, CODEC.getStreamingFactory().createParser(bytes, offset, length));
    }

    /** Parses exactly one value. As in Go, the last of a repeated key counts, and what is not UTF-8 becomes U+FFFD. */
    static @Nullable Object parseAsZeroDoes(byte[] bytes, int offset, int length) throws IOException {
        String text = new String(bytes, offset, length, UTF_8);
        String unmarked = text.startsWith("\uFEFF") ? text.substring(1) : text;
        return parse(LAST_KEY_WINS, CODEC.getStreamingFactory().createParser(unmarked));
    }

    private static @Nullable Object parse(JSON codec, JsonParser parser) throws IOException {
        try (parser) {
            if (parser.nextToken() == null) {
                throw new JsonParseException(parser, "it is empty");
            }
            Object value = codec.anyFrom(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "there is more after the first value");
            }
            return value;
        }
    }

    /** Parses the contents of a file that must hold one object. */
    public static Map<String, Object> parseObject(Path file, byte[] bytes) throws MalformedFileException {
        Map<String, Object> object;
        try {
            object = asObject(parse(bytes, 0, bytes.length));
        } catch (IOException e) {
            String place = e instanceof JsonProcessingException at && at.getLocation() != null
                    ? " at line " + at.getLocation().getLineNr()
                    : "";
            throw new MalformedFileException(file, "not valid JSON" + place + ": " + complaint(e));
        }
        if (object == null) {
            throw new MalformedFileException(file, "not a JSON object");
        }
        return object;
    }

    /** Returns the parser's words without its account of its own settings. */
    public static String complaint(IOException error) {
        String words = error instanceof JsonProcessingException json ? json.getOriginalMessage() : error.getMessage();
        return String.valueOf(words)
                .replaceAll("(?s)( \\((start marker|for \\w+ starting|not recognized)|, from `).*", "");
    }

    /** Returns whether the bytes hold nothing but white space and a byte-order mark. */
    public static boolean isBlank(byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (" \t\r\n\u00EF\u00BB\u00BF".indexOf(bytes[i] & 0xFF) < 0) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("unchecked")
    public static @Nullable Map<String, Object> asObject(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? (Map<String, Object>) map : null;
    }

    /** Builds an object from keys and values in turn, keeping their order. */
    public static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return object;
    }

    public static String line(@Nullable Object value) throws IOException {
        return encodable(CODEC.asString(value)) + "\n";
    }

    /** Lays a value out as Zero does. */
    public static String indented(@Nullable Object value) throws IOException {
        var twoSpaces = new DefaultIndenter("  ", "\n");
        var layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(twoSpaces)
                .withArrayIndenter(twoSpaces);
        return encodable(CODEC.with(layout)
                        .with(JSON.Feature.PRETTY_PRINT_OUTPUT)
                        .asString(value)) + "\n";
    }

    /** Half of a surrogate pair is valid JSON as an escape, and would become a question mark in UTF-8. */
    private static String encodable(String json) {
        return LONE_SURROGATE
                .matcher(json)
                .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
    }
}
