package dev.lockstep.harness.internal.power;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a program can set on a file, apart from its times.
 *
 * @param values by the names that {@link Files#setAttribute} takes, with extended attributes in hexadecimal
 */
public record Attributes(SortedMap<String, Object> values) {
    private static final boolean HAS_OWNERS =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
    private static final String MODE = "unix:mode";

    public static Attributes of(Path path, LinkOption... options) throws IOException {
        SortedMap<String, Object> values = new TreeMap<>();
        if (HAS_OWNERS) {
            boolean isLink = options.length > 0 && Files.isSymbolicLink(path);
            Files.readAttributes(path, isLink ? "unix:uid,gid" : "unix:uid,gid,mode", options)
                    .forEach((name, value) -> values.put("unix:" + name, value));
            if (Files.isRegularFile(path, options) || Files.isDirectory(path, options)) {
                readExtended(path, values);
            }
        }
        return new Attributes(values);
    }

    private static void readExtended(Path path, Map<String, Object> values) {
        try {
            Files.readAttributes(path, "user:*")
                    .forEach((name, value) ->
                            values.put("user:" + name, HexFormat.of().formatHex((byte[]) value)));
        } catch (IOException | UnsupportedOperationException hasNone) {
            // Nor could an actor have set one.
        }
    }

    /** The mode comes last, since it may forbid the rest. */
    void applyTo(Path path) throws IOException {
        SortedMap<String, Object> found = of(path, NOFOLLOW_LINKS).values();
        for (String name : found.keySet()) {
            if (!values.containsKey(name)) {
                Files.getFileAttributeView(path, UserDefinedFileAttributeView.class)
                        .delete(name.substring(name.indexOf(':') + 1));
            }
        }
        for (Map.Entry<String, Object> value : values.entrySet()) {
            if (!value.getKey().equals(MODE) && !value.getValue().equals(found.get(value.getKey()))) {
                Files.setAttribute(
                        path,
                        value.getKey(),
                        value.getValue() instanceof String hex ? HexFormat.of().parseHex(hex) : value.getValue(),
                        NOFOLLOW_LINKS);
            }
        }
        if (values.containsKey(MODE)) {
            Files.setAttribute(path, MODE, values.get(MODE));
        }
    }

    static void allowEverything(Path path) throws IOException {
        if (HAS_OWNERS) {
            Files.setAttribute(path, MODE, 0700);
        }
    }
}
