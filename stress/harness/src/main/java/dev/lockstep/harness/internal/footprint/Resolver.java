package dev.lockstep.harness.internal.footprint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Follows a path on the real file system as the kernel would, and records each directory entry that it reads. */
final class Resolver {
    private static final int MAX_LINKS = 40;

    private final Path root;
    private final Path aboveRoot;
    private final String aboveRootPrefix;
    private final Inode aboveRootInode;
    private final Names names;
    private final Map<Object, Inode> inodes = new HashMap<>();
    private final Set<String> unmodelled;

    /**
     * Where a path leads.
     *
     * @param directory holds the last name that was looked up
     * @param inode is null if the path leads nowhere
     */
    record Place(
            Path path,
            Inode directory,
            String name,
            @Nullable Inode inode) {}

    Resolver(Path root, Names names, Set<String> unmodelled) {
        this.root = root;
        this.names = names;
        this.unmodelled = unmodelled;
        aboveRoot = requireNonNull(root.getParent());
        aboveRootPrefix = aboveRoot + "/";
        aboveRootInode = directoryAt(aboveRoot);
        nameStartingFiles(root);
    }

    private void nameStartingFiles(Path path) {
        names.fix(path.getFileName().toString());
        Inode inode = register(path, Footprint.key(0, path.toString()));
        if (inode != null && inode.isDirectory()) {
            List<Path> children = new ArrayList<>();
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                entries.forEach(children::add);
            } catch (IOException e) {
                unmodelled.add("the harness cannot list " + root.relativize(path));
            }
            // Of two hard links, the same one must name the inode each time.
            Collections.sort(children);
            children.forEach(this::nameStartingFiles);
        }
    }

    /** Gives the inode at this path a new identity. The file system may have used its number before. */
    @Nullable
    Inode register(Path path, long id) {
        BasicFileAttributes attributes = lookUp(path);
        if (attributes == null) {
            return null;
        }
        Inode inode = new Inode(id, attributes.isDirectory(), attributes.isSymbolicLink());
        inodes.put(identity(path, attributes), inode);
        return inode;
    }

    Place resolve(String path, boolean followLast, Footprint.Builder footprint) {
        boolean nearRoot = path.startsWith(aboveRootPrefix);
        Deque<String> rest = new ArrayDeque<>();
        pushNames(nearRoot ? path.substring(aboveRootPrefix.length()) : path, rest);
        Path at = nearRoot ? aboveRoot : root.getRoot();
        Inode directory = nearRoot ? aboveRootInode : directoryAt(at);
        int links = 0;
        while (!rest.isEmpty()) {
            String name = rest.pop();
            if (name.equals("..")) {
                at = Objects.requireNonNullElse(at.getParent(), at);
                directory = directoryAt(at);
                continue;
            }
            Path next = at.resolve(name);
            Place place = new Place(next, directory, name, inodeAt(next));
            footprint.read(directory.permissions());
            entry(place, footprint::read);
            Inode inode = place.inode();
            if (inode != null && inode.isLink() && (followLast || !rest.isEmpty()) && links++ < MAX_LINKS) {
                Path target = readLink(next);
                pushNames(target.toString(), rest);
                if (target.isAbsolute()) {
                    at = root.getRoot();
                    directory = directoryAt(at);
                }
            } else if (rest.isEmpty()) {
                return place;
            } else if (inode == null || !inode.isDirectory()) {
                return new Place(next, directory, name, null);
            } else {
                at = next;
                directory = inode;
            }
        }
        return new Place(at, directory, ".", directory);
    }

    /** Passes on the resources of a directory entry: by its text, and by its alias for steps of other runs. */
    void entry(Place place, LongConsumer access) {
        access.accept(Footprint.key(place.directory().id(), place.name()));
        Long alias = names.aliasOf(place.name());
        if (alias != null) {
            access.accept(Footprint.key(place.directory().id(), alias));
        }
    }

    private static void pushNames(String path, Deque<String> rest) {
        String[] parts = path.split("/", -1);
        for (int i = parts.length - 1; i >= 0; i--) {
            if (!parts[i].isEmpty() && !parts[i].equals(".")) {
                rest.push(parts[i]);
            }
        }
    }

    private Inode directoryAt(Path path) {
        Inode inode = inodeAt(path);
        return inode == null ? new Inode(0, true, false) : inode;
    }

    private @Nullable Inode inodeAt(Path path) {
        BasicFileAttributes attributes = lookUp(path);
        if (attributes == null) {
            return null;
        }
        Inode known = inodes.get(identity(path, attributes));
        if (known != null
                && known.isDirectory() == attributes.isDirectory()
                && known.isLink() == attributes.isSymbolicLink()) {
            return known;
        }
        if (path.startsWith(root)) {
            unmodelled.add("a file appeared under the root without a step");
        }
        return register(path, Footprint.key(0, path.toString()));
    }

    private static Object identity(Path path, BasicFileAttributes attributes) {
        return Objects.requireNonNullElse(attributes.fileKey(), path);
    }

    private static @Nullable BasicFileAttributes lookUp(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (IOException theActorWillFailHereToo) {
            return null;
        }
    }

    private static Path readLink(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
