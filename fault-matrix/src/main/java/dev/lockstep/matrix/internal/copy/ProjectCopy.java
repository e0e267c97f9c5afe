package dev.lockstep.matrix.internal.copy;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A copy of the project that can be put back as it was, without moving it from under a JVM that runs in it. */
public final class ProjectCopy {
    private record Stamp(boolean directory, long size, FileTime modified, Set<PosixFilePermission> mode) {}

    private final Original original;
    private final Path place;
    private final Map<Path, Stamp> asCopied = new HashMap<>();

    public ProjectCopy(Original original, Path place) throws IOException {
        this.original = original;
        this.place = place;
        new TreeCopy(original, place).run();
    }

    /** Where a path of the project lies in the copy. */
    public Path of(Path path) {
        return TreeCopy.copyOf(path, place);
    }

    /** The copy of a path if it has one, and otherwise the path itself. */
    public Path ifCopied(Path path) {
        return original.copies(path) ? of(path) : path;
    }

    /** Undoes all that has happened here since the first call. */
    public void reset() throws IOException {
        if (!asCopied.isEmpty()) {
            if (!removeChanged(place)) {
                return;
            }
            new TreeCopy(original, place).run();
            asCopied.clear();
        }
        remember(place);
    }

    private void remember(Path path) throws IOException {
        Stamp stamp = stamp(path);
        asCopied.put(path, stamp);
        if (stamp.directory()) {
            for (Path entry : entries(path)) {
                remember(entry);
            }
        }
    }

    /** Returns whether anything differed. A deleted file shows in the time of its directory. */
    private boolean removeChanged(Path path) throws IOException {
        Stamp before = asCopied.get(path);
        Stamp now = stamp(path);
        boolean changed = !now.equals(before);
        if (before != null && before.directory() && now.directory()) {
            if (changed && !now.mode().equals(before.mode())) {
                Files.setPosixFilePermissions(path, before.mode());
            }
            for (Path entry : entries(path)) {
                changed |= removeChanged(entry);
            }
        } else if (changed) {
            requireNonNull(path.getParent()).toFile().setWritable(true);
            Scratch.delete(path);
        }
        return changed;
    }

    private static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }

    private static Stamp stamp(Path path) throws IOException {
        Class<? extends BasicFileAttributes> view =
                path.getFileSystem().supportedFileAttributeViews().contains("posix")
                        ? PosixFileAttributes.class
                        : BasicFileAttributes.class;
        BasicFileAttributes attributes = Files.readAttributes(path, view, NOFOLLOW_LINKS);
        return new Stamp(
                attributes.isDirectory(),
                attributes.size(),
                attributes.lastModifiedTime(),
                attributes instanceof PosixFileAttributes posix ? posix.permissions() : Set.of());
    }
}
