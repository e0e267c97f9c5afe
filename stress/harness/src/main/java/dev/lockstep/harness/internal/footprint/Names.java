package dev.lockstep.harness.internal.footprint;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives a name that may be a temporary one, and so differ in each run, an alias that does not: the place where it first
 * appeared. That is when a step with the name becomes pending, so a choice that is put to sleep already has the aliases
 * that it will have in every run from there.
 */
final class Names {
    private static final int SHORTEST_RANDOM_NAME = 6;

    private final Set<String> fixed = new HashSet<>();
    private final Map<String, Alias> aliases = new HashMap<>();
    private int stepsTaken;

    /** @param knownAfter how many steps had been taken when the name appeared */
    record Alias(long key, int knownAfter) {}

    /** Records a name that the root held at the start. */
    void fix(String name) {
        fixed.add(name);
    }

    void beginStep(int index) {
        stepsTaken = index + 1;
    }

    void announce(String path) {
        for (String name : path.split("/", -1)) {
            aliasOf(name);
        }
    }

    boolean mayBeTemporary(String name) {
        boolean looksRandom = name.length() >= SHORTEST_RANDOM_NAME;
        for (int i = 0; i < name.length() && !looksRandom; i++) {
            looksRandom = Character.isDigit(name.charAt(i));
        }
        return looksRandom && !fixed.contains(name);
    }

    @Nullable
    Alias aliasOf(String name) {
        Alias alias = aliases.get(name);
        if (alias == null && mayBeTemporary(name)) {
            alias = new Alias(Footprint.key(aliases.size(), "alias"), stepsTaken);
            aliases.put(name, alias);
        }
        return alias;
    }

    /** Hashes a path so that it is the same in each replay. */
    long hash(long seed, String path) {
        long hash = seed;
        for (String name : path.split("/", -1)) {
            Alias alias = aliasOf(name);
            hash = Footprint.key(alias == null ? Footprint.key(hash, name) : Footprint.key(hash, alias.key()), '/');
        }
        return hash;
    }

    /** Hashes a path without those of its names that may be temporary and that the test picks. */
    long hashWithout(Predicate<String> left, String path) {
        long hash = 0;
        for (String name : path.split("/", -1)) {
            hash = Footprint.key(Footprint.key(hash, mayBeTemporary(name) && left.test(name) ? "/" : name), '/');
        }
        return hash;
    }

    /** Adds a directory entry to a footprint. */
    void entry(Place place, boolean changed, Footprint.Builder footprint) {
        String name = place.name().toString();
        long directory = place.directory().id;
        Alias alias = aliasOf(name);
        long resource = alias == null ? Footprint.key(directory, name) : Footprint.key(directory, alias.key());
        footprint.read(resource);
        if (changed) {
            footprint.update(resource);
        }
        if (alias != null) {
            footprint.unsureName(directory, alias.knownAfter(), changed);
        }
    }
}
