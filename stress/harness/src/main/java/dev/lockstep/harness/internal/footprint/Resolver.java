package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.internal.footprint.Inode.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Follows a path on the real file system as the kernel would, and records each directory entry that it reads. */
final class Resolver {
    private static final int MAX_LINKS = 40;
    private static final Path OWN_PROCESS = Path.of("/proc/self");
    private static final Set<List<String>> OUTPUTS = Set.of(List.of("fd", "1"), List.of("fd", "2"));

    private final FileTree tree;
    private final Names names;
    private final String abovePrefix;

    Resolver(FileTree tree, Names names) {
        this.tree = tree;
        this.names = names;
        abovePrefix = tree.above + "/";
    }

    /** Drops the start of a path that every path under the root has. */
    String fromAbove(String path) {
        return path.startsWith(abovePrefix) ? path.substring(abovePrefix.length()) : path;
    }

    /** The last argument hears of each link that is followed. */
    Place resolve(String path, boolean followLast, Footprint.Builder footprint, Consumer<Inode> followed) {
        boolean nearRoot = path.startsWith(abovePrefix);
        Deque<String> rest = new ArrayDeque<>();
        pushNames(fromAbove(path), rest);
        Path at = nearRoot ? tree.above : tree.root.getRoot();
        Inode directory = nearRoot ? tree.top : directoryAt(at);
        int links = 0;
        while (!rest.isEmpty()) {
            String name = rest.pop();
            footprint.read(directory.part(Part.PERMISSIONS));
            if (name.equals("..")) {
                at = Objects.requireNonNullElse(at.getParent(), at);
                directory = directoryAt(at);
                continue;
            }
            Path next = at.resolve(name);
            Place place = new Place(
                    next,
                    directory,
                    rest.isEmpty() ? tree.arriveAt(next, directory) : tree.passThrough(next, directory));
            names.entry(place, false, footprint);
            Inode inode = place.inode();
            if (inode != null && inode.isLink && (followLast || !rest.isEmpty()) && links++ < MAX_LINKS) {
                followed.accept(inode);
                // The link leads to the actor's own output, which would be this process's if it were followed here.
                boolean isOutput = next.equals(OWN_PROCESS) && OUTPUTS.contains(List.copyOf(rest));
                if (isOutput) {
                    rest.clear();
                }
                Path target = isOutput ? Path.of("/dev/null") : readLink(next);
                pushNames(target.toString(), rest);
                if (target.isAbsolute()) {
                    at = tree.root.getRoot();
                    directory = directoryAt(at);
                }
            } else if (rest.isEmpty()) {
                return place;
            } else if (inode == null || !inode.isDirectory) {
                return new Place(next, directory, null);
            } else {
                at = next;
                directory = inode;
            }
        }
        return new Place(at, directoryAt(Objects.requireNonNullElse(at.getParent(), at)), directory);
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
        return Objects.requireNonNullElse(tree.foreign(path), tree.top);
    }

    private static Path readLink(Path link) {
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
