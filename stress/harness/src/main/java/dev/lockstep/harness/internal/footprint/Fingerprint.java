package dev.lockstep.harness.internal.footprint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;

/** The attributes that any change to a file leaves its mark on. It is empty if the file could not be looked at. */
record Fingerprint(Map<String, Object> attributes) {
    private static final String WANTED =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix")
                    ? "unix:size,lastModifiedTime,ctime,mode,nlink,dev,ino"
                    : "size,lastModifiedTime";

    static Fingerprint of(Path path) {
        try {
            return new Fingerprint(Files.readAttributes(path, WANTED, NOFOLLOW_LINKS));
        } catch (IOException hiddenFromTheActorsToo) {
            return new Fingerprint(Map.of());
        }
    }

    boolean contradicts(Fingerprint other) {
        return !attributes.isEmpty() && !other.attributes.isEmpty() && !equals(other);
    }

    boolean isSameButForCtime(Fingerprint other) {
        return !attributes.isEmpty()
                && attributes.keySet().stream()
                        .allMatch(key ->
                                key.equals("ctime") || Objects.equals(attributes.get(key), other.attributes.get(key)));
    }

    boolean isRegular() {
        return number("mode") >> 12 == 8;
    }

    boolean isExecutable() {
        return (number("mode") & 0111) != 0;
    }

    FileTime modified() {
        return attributes.get("lastModifiedTime") instanceof FileTime time ? time : FileTime.fromMillis(0);
    }

    long number(String attribute) {
        return attributes.get(attribute) instanceof Number number ? number.longValue() : 0;
    }

    /** As the native driver spells it. */
    String identity() {
        return number("dev") + ":" + number("ino");
    }
}
