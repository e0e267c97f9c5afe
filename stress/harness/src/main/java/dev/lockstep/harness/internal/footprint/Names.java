package dev.lockstep.harness.internal.footprint;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a name that may be a temporary one, and so differ in each run, an alias that does not: the place where it first
 * appeared.
 */
final class Names {
    private static final int SHORTEST_RANDOM_NAME = 6;

    private final Set<String> fixed = new HashSet<>();
    private final Map<String, Long> aliases = new HashMap<>();
    private long nextAlias;

    /** Records a name that the root held at the start. */
    void fix(String name) {
        fixed.add(name);
    }

    void beginStep(long stepId) {
        nextAlias = stepId;
    }

    @Nullable
    Long aliasOf(String name) {
        if (fixed.contains(name)) {
            return null;
        }
        Long alias = aliases.get(name);
        if (alias == null
                && (name.length() >= SHORTEST_RANDOM_NAME || name.chars().anyMatch(Character::isDigit))) {
            alias = nextAlias++;
            aliases.put(name, alias);
        }
        return alias;
    }

    /** Hashes a path so that it is the same in each replay. */
    long hash(long seed, String path) {
        long hash = seed;
        for (String name : path.split("/", -1)) {
            Long alias = aliasOf(name);
            hash = Footprint.key(alias == null ? Footprint.key(hash, name) : Footprint.key(hash, alias), '/');
        }
        return hash;
    }
}
