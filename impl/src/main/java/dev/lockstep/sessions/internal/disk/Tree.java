package dev.lockstep.sessions.internal.disk;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** What a directory holds, at any depth. A link is an entry like a file: its target is never looked at. Nor is what lies behind a mount point. */
public final class Tree {
    private static final int MAX_DEPTH = 128;

    private final List<Path> deepestFirst = new ArrayList<>();
    private final List<Path> filledDirectories = new ArrayList<>();
    private final List<Path> mountPoints = new ArrayList<>();
    private final Mounts mounts;
    private long bytes;

    private Tree(Mounts mounts) {
        this.mounts = mounts;
    }

    public static Tree under(Path directory) throws IOException {
        return under(directory, Mounts.now());
    }

    /** For callers with many trees, since reading the mounts costs more than a small one. */
    public static Tree under(Path directory, Mounts mounts) throws IOException {
        Tree tree = new Tree(mounts);
        tree.filledDirectories.add(
                Objects.requireNonNull(directory.toAbsolutePath().getParent()));
        if (mounts.isMountPoint(directory, true)) {
            tree.mountPoints.add(directory);
        } else {
            tree.add(directory, 0);
        }
        return tree;
    }

    /** Returns the size of a directory that stays, or zero if it cannot be measured. */
    public static long bytesUnder(Path directory, Mounts mounts) {
        try {
            return under(directory, mounts).bytes();
        } catch (IOException unmeasured) {
            return 0;
        }
    }

    private void add(Path directory, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new FileSystemException(
                    directory.toString(), null, "nested deeper than the limit of " + MAX_DEPTH + " folders");
        }
        List<Path> entries = Disk.list(directory);
        if (!entries.isEmpty()) {
            filledDirectories.add(directory);
        }
        for (Path entry : entries) {
            BasicFileAttributes attributes = Disk.lookUp(entry);
            if (attributes == null) {
                continue;
            }
            if (mounts.isMountPoint(entry, Folders.isPlain(attributes))) {
                mountPoints.add(entry);
                continue;
            }
            // A Windows junction is both a directory and "other".
            if (attributes.isDirectory() && !attributes.isOther()) {
                add(entry, depth + 1);
            } else if (attributes.isRegularFile()) {
                bytes += attributes.size();
            }
            deepestFirst.add(entry);
        }
    }

    /** Returns the total size of the regular files. */
    public long bytes() {
        return bytes;
    }

    /**
     * Fails now, with everything still whole, where a mount point or a read-only folder, in the tree or just above it,
     * would stop the removal half way.
     */
    public void requireRemovable() throws IOException {
        if (!mountPoints.isEmpty()) {
            throw Mounts.inTheWay(mountPoints.get(0));
        }
        for (Path directory : filledDirectories) {
            if (!Files.isWritable(directory)) {
                throw new AccessDeniedException(directory.toString(), null, "permission denied (a read-only folder)");
            }
        }
    }

    /** Learns that the directory has been renamed, and that these entries had left it. */
    public void moved(Path from, Path to, Collection<Path> gone) {
        deepestFirst.removeAll(gone);
        deepestFirst.replaceAll(entry -> to.resolve(from.relativize(entry)));
    }

    /** Deletes what was found. The directory itself stays. */
    public void delete() throws IOException {
        for (Path entry : deepestFirst) {
            Files.deleteIfExists(entry);
        }
    }
}
