package dev.lockstep.sessions.internal.disk;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Object keys matched in any letter case, as Go programs read them. */
public final class Keys {
    private Keys() {}

    /** Returns the key as the object spells it, or as given if the object lacks it. */
    public static String spelling(Map<String, Object> object, String key) {
        if (!object.containsKey(key)) {
            for (String present : object.keySet()) {
                if (present.equalsIgnoreCase(key)) {
                    return present;
                }
            }
        }
        return key;
    }

    public static @Nullable Object get(Map<String, Object> object, String key) {
        return object.get(spelling(object, key));
    }

    /** Returns the empty string for a value that is absent or not text. */
    public static String text(Map<String, Object> object, String key) {
        return get(object, key) instanceof String text ? text : "";
    }

    /** Returns zero for a value that is absent or not a number. */
    public static long number(Map<String, Object> object, String key) {
        return get(object, key) instanceof Number number ? number.longValue() : 0;
    }

    public static void put(Map<String, Object> object, String key, @Nullable Object value) {
        object.put(spelling(object, key), value);
    }

    /** Refuses an object that spells the key twice, since two readers could pick different values. */
    public static void requireOneSpelling(Path file, Map<String, Object> object, String key)
            throws MalformedFileException {
        String first = spelling(object, key);
        for (String other : object.keySet()) {
            if (other.equalsIgnoreCase(key) && !other.equals(first)) {
                throw new MalformedFileException(file, "it has both \"" + first + "\" and \"" + other + "\"");
            }
        }
    }
}
