package dev.lockstep.harness.internal.footprint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Outside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The root as the steps explain it. It learns from the disk only about what a step has just worked on, so any other
 * difference from the disk is something that escaped: that is the audit.
 */
final class FileTree {
    final Path root;
    final Path above;
    final Inode top;
    private final Map<Object, Inode> inodes = new HashMap<>();
    private final Map<Long, Integer> madeBy = new HashMap<>();
    private final Outside outside;
    private final Consumer<Gap> gaps;

    FileTree(Path root, Names names, Outside outside, Consumer<Gap> gaps) {
        this.root = root;
        this.outside = outside;
        this.gaps = gaps;
        above = requireNonNull(root.getParent());
        top = requireNonNull(foreign(above));
        take(root, top, (path, inode) -> {
            names.fix(path.getFileName().toString());
            inode.foreign = false;
        });
        inodes.values().forEach(this::followIfLinkedOutside);
    }

    boolean contains(Path path) {
        return path.startsWith(root);
    }

    /** Looks a name up on the disk. */
    @Nullable
    Inode lookUp(Path path, Inode directory) {
        Inode found = foreign(path);
        boolean differs = contains(path) && !Objects.equals(found, directory.entries.get(path.getFileName()));
        if (differs && Files.isExecutable(path.getParent())) {
            unexplained(path, found == null ? "vanished" : "appeared");
            drop(directory, path.getFileName());
            take(path, directory, (each, inode) -> {});
        }
        return found;
    }

    /** The same for a path's last name. An exception is dear, and a stray link to nowhere shows in its directory's audit. */
    @Nullable
    Inode arriveAt(Path path, Inode directory) {
        boolean isAbsent = contains(path) && !directory.entries.containsKey(path.getFileName()) && !Files.exists(path);
        return isAbsent ? null : lookUp(path, directory);
    }

    /** The same for a name that others follow. If a known directory is not as it was, the name below it shows that. */
    @Nullable
    Inode passThrough(Path path, Inode directory) {
        Inode known = directory.entries.get(path.getFileName());
        return known != null && known.isDirectory && contains(path) ? known : arriveAt(path, directory);
    }

    /** The inode at a path, which is new if no step has met it. Nothing is audited. */
    @Nullable
    Inode foreign(Path path) {
        BasicFileAttributes kind = kindOf(path);
        if (kind == null) {
            return null;
        }
        Inode known = inodes.get(keyOf(path, kind));
        if (known != null && known.isDirectory == kind.isDirectory() && known.isLink == kind.isSymbolicLink()) {
            return known;
        }
        // Jobs side by side have different roots, and must agree on the ids.
        Inode inode = register(
                path, kind, Footprint.key(0, (path.startsWith(above) ? above.relativize(path) : path).toString()));
        inode.foreign = true;
        return inode;
    }

    /** Learns of a file that a step has made. The file system may have used its number before. */
    @Nullable
    Inode made(Place place, Footprints.Taker taker) {
        BasicFileAttributes kind = kindOf(place.path());
        if (kind == null) {
            return null;
        }
        Inode inode = register(place.path(), kind, nextId(taker));
        if (contains(place.path())) {
            name(place.directory(), place.name(), inode);
        }
        return inode;
    }

    Inode madeNameless(Footprints.Taker taker) {
        return new Inode(nextId(taker));
    }

    /** Learns which file an inode is, if a step has just given it its first name. */
    void linked(Inode inode, Path path) {
        BasicFileAttributes kind = inode.fileKey == null ? kindOf(path) : null;
        if (kind != null) {
            inode.fileKey = keyOf(path, kind);
            inode.fingerprint = Fingerprint.of(path);
            inodes.put(inode.fileKey, inode);
        }
    }

    /** Learns what these names lead to after a step has linked, renamed or removed them. */
    void renamed(List<Place> places, Footprints.Taker taker) {
        List<Place> inside =
                places.stream().filter(place -> contains(place.path())).toList();
        List<Inode> before =
                inside.stream().map(Place::inode).filter(Objects::nonNull).toList();
        inside.forEach(place -> unname(place.directory(), place.name()));
        for (Place place : inside) {
            Inode now = foreign(place.path());
            if (now != null && (before.contains(now) || !now.names.isEmpty())) {
                name(place.directory(), place.name(), now);
            } else {
                take(place.path(), place.directory(), (path, inode) -> naturalise(inode, taker));
            }
        }
        for (Inode inode : before) {
            if (inode.names.isEmpty()) {
                List.copyOf(inode.entries.keySet()).forEach(name -> drop(inode, name));
            }
        }
        places.forEach(place -> followWhatLeft(place, places));
    }

    /** A file that has come in keeps its id only if another actor has met it under that id. */
    private void naturalise(Inode inode, Footprints.Taker taker) {
        if (inode.foreign && inode.users.stream().allMatch(user -> user == taker.actor())) {
            inode.id = nextId(taker);
        }
        inode.foreign = false;
        followIfLinkedOutside(inode);
    }

    private void followWhatLeft(Place place, List<Place> places) {
        Inode now = contains(place.path()) ? null : foreign(place.path());
        if (now != null) {
            outside.follow(now.fingerprint.identity());
        }
        Inode was = place.inode();
        boolean lastName =
                was != null && was.names.isEmpty() && (was.isDirectory || was.fingerprint.number("nlink") < 2);
        if (was != null && lastName && places.stream().noneMatch(other -> was.equals(foreign(other.path())))) {
            inodes.remove(was.fileKey, was);
        }
    }

    private void followIfLinkedOutside(Inode inode) {
        if (!inode.isDirectory && inode.fingerprint.number("nlink") > inode.names.size()) {
            outside.follow(inode.fingerprint.identity());
        }
    }

    /** Before a step changes an inode: afterwards, an earlier change would pass for the step's own. */
    void audit(Inode inode) {
        Path path = pathOf(inode);
        if (path != null && inode.fingerprint.contradicts(Fingerprint.of(path))) {
            unexplained(path, "changed");
        }
    }

    /** After a step that may have changed an inode. */
    void accept(Inode inode) {
        Path path = pathOf(inode);
        if (path != null) {
            inode.fingerprint = Fingerprint.of(path);
        }
    }

    void auditAll() {
        auditBelow(root, top);
    }

    private void auditBelow(Path path, Inode directory) {
        Inode inode = lookUp(path, directory);
        if (inode != null && inode.isDirectory) {
            List<Path> listed = namesIn(path);
            if (listed != null) {
                Set<Path> all = new TreeSet<>(listed);
                all.addAll(inode.entries.keySet());
                all.forEach(name -> auditBelow(path.resolve(name), inode));
            }
        }
        if (inode != null) {
            audit(inode);
        }
    }

    /** One of its paths under the root, if it has any. */
    @Nullable
    Path pathOf(Inode inode) {
        if (inode.names.isEmpty()) {
            return null;
        }
        Inode.Name name = inode.names.get(0);
        Path directory = name.directory().equals(top) ? above : pathOf(name.directory());
        return directory == null ? null : directory.resolve(name.text());
    }

    /** All that is under the root now. */
    List<Inode> all() {
        return inodes.values().stream().filter(inode -> !inode.names.isEmpty()).toList();
    }

    String shown(Path path) {
        return path.equals(root) ? "." : contains(path) ? root.relativize(path).toString() : path.toString();
    }

    /** Believes the disk about a path and all below it. */
    private void take(Path path, Inode directory, BiConsumer<Path, Inode> each) {
        Inode inode = foreign(path);
        if (inode == null) {
            return;
        }
        name(directory, path.getFileName(), inode);
        inode.fingerprint = Fingerprint.of(path);
        each.accept(path, inode);
        List<Path> names = inode.isDirectory ? namesIn(path) : List.of();
        if (names == null) {
            gaps.accept(Gap.of(Gap.Kind.UNMODELLED, "the harness cannot list " + shown(path)));
            return;
        }
        // Of two hard links, the same one must name the inode each time.
        names.stream().sorted().forEach(name -> take(path.resolve(name), inode, each));
    }

    /** Forgets a name and all below it. What still exists elsewhere is followed. */
    private void drop(Inode directory, Path name) {
        Inode inode = unname(directory, name);
        if (inode != null && inode.names.isEmpty()) {
            List.copyOf(inode.entries.keySet()).forEach(child -> drop(inode, child));
        }
        if (inode != null) {
            outside.follow(inode.fingerprint.identity());
        }
    }

    private static void name(Inode directory, Path name, Inode inode) {
        unname(directory, name);
        directory.entries.put(name, inode);
        inode.names.add(new Inode.Name(directory, name));
    }

    private static @Nullable Inode unname(Inode directory, Path name) {
        Inode inode = directory.entries.remove(name);
        if (inode != null) {
            inode.names.remove(new Inode.Name(directory, name));
        }
        return inode;
    }

    private Inode register(Path path, BasicFileAttributes kind, long id) {
        Object key = keyOf(path, kind);
        Inode inode = new Inode(id, key, kind, Fingerprint.of(path));
        inodes.put(key, inode);
        return inode;
    }

    private long nextId(Footprints.Taker taker) {
        return Footprint.key(taker.strand(), madeBy.merge(taker.strand(), 1, Integer::sum));
    }

    private void unexplained(Path path, String how) {
        gaps.accept(Gap.of(Gap.Kind.AUDIT, shown(path) + " " + how));
    }

    private static Object keyOf(Path path, BasicFileAttributes kind) {
        return Objects.requireNonNullElse(kind.fileKey(), path);
    }

    private static @Nullable BasicFileAttributes kindOf(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (IOException theActorWillFailHereToo) {
            return null;
        }
    }

    /** Null if the directory is closed to this user, whose actors could not list it either. */
    private static @Nullable List<Path> namesIn(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return Files.isExecutable(directory)
                    ? entries.map(Path::getFileName).toList()
                    : null;
        } catch (IOException | UncheckedIOException e) {
            return null;
        }
    }
}
