package dev.lockstep.harness.internal.footprint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lockstep.harness.internal.driver.Peek;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** How a schedule turned out, as hashes of its separate parts, so that two schedules can be told apart by name. */
public final class Aspects {
    private static final int HASHED_BYTES = 16 << 20;

    private static final String STEPS = "steps";

    private final Map<Long, Aspect> byKey = new LinkedHashMap<>();
    private boolean whole = true;

    private record Aspect(String what, String of, long hash) {}

    /** The id is the same in each run, where {@code of} may be a temporary name. */
    public void put(String what, String of, long id, long hash) {
        byKey.put(Footprint.key(id, what), new Aspect(what, of, hash));
    }

    /** Unlike the other parts, the steps leave nothing behind for a check to see. */
    public void putSteps(String actor, long id, long hash) {
        put(STEPS, actor, id, hash);
    }

    /** The actors have left something behind that no part describes, such as an attribute or a file outside the root. */
    void leaveSomethingOut() {
        whole = false;
    }

    /** Files that no step has changed are as the set-up made them, which the audit has confirmed. */
    void putFiles(FileTree tree, Peek peek) {
        for (Inode inode : tree.all()) {
            Path path = tree.pathOf(inode);
            if (inode.changed && path != null) {
                long names = inode.names.stream()
                        .mapToLong(name ->
                                Footprint.key(name.directory().id, name.text().toString()))
                        .sum();
                whole &= inode.fingerprint.number("size") <= HASHED_BYTES;
                put("name", tree.shown(path), inode.id, names);
                put(
                        "content",
                        tree.shown(path),
                        inode.id,
                        Footprint.key(inode.fingerprint.number("mode"), content(path, inode, peek)));
            }
        }
    }

    /** Takes a folder whose files no step has shown. */
    public void putFilesIn(Path folder, String shown, Predicate<String> wanted, Peek peek) {
        for (File file : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            String name = shown + "/" + file.getName();
            if (Files.isDirectory(file.toPath(), NOFOLLOW_LINKS)) {
                putFilesIn(file.toPath(), name, wanted, peek);
            } else if (wanted.test(file.getPath())) {
                put("content", name, Footprint.key(0, name), content(file.toPath(), peek));
            }
        }
    }

    private static long content(Path path, Inode inode, Peek peek) {
        if (inode.isDirectory) {
            return inode.entries.values().stream().mapToLong(entry -> entry.id).sum();
        }
        return content(path, peek);
    }

    private static long content(Path path, Peek peek) {
        try {
            if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
                return Files.isSymbolicLink(path) ? Files.readSymbolicLink(path).hashCode() : 0;
            }
            var sum = new CRC32C();
            sum.update(peek.firstBytes(path, HASHED_BYTES));
            return Footprint.key(Files.size(path), sum.getValue());
        } catch (IOException hiddenFromTheCheckToo) {
            return 0;
        }
    }

    /** The keys of the parts that differ, or that only one of the two has. */
    public Set<Long> differences(Aspects other) {
        return Stream.concat(byKey.keySet().stream(), other.byKey.keySet().stream())
                .filter(key -> !Objects.equals(hashOf(key), other.hashOf(key)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The same, for the parts that the actors have left behind. */
    public Set<Long> differencesInTheEnd(Aspects other) {
        Set<Long> keys = differences(other);
        keys.removeIf(key ->
                byKey.containsKey(key) && requireNonNull(byKey.get(key)).what().equals(STEPS));
        return keys;
    }

    private @Nullable Long hashOf(long key) {
        Aspect aspect = byKey.get(key);
        return aspect == null ? null : aspect.hash();
    }

    public Optional<String> describe(long key) {
        return Optional.ofNullable(byKey.get(key)).map(aspect -> "the " + aspect.what() + " of " + aspect.of());
    }

    /** If the other parts are not the whole end, the steps stand for the rest, since they have led to it. */
    public long hash(boolean withSteps) {
        return byKey.entrySet().stream()
                .filter(entry -> withSteps || !whole || !entry.getValue().what().equals(STEPS))
                .mapToLong(
                        entry -> Footprint.key(entry.getKey(), entry.getValue().hash()))
                .sum();
    }
}
