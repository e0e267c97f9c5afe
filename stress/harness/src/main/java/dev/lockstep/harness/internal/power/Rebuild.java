package dev.lockstep.harness.internal.power;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns the real root from one image into another. It takes the changed folders apart and puts them together again, so
 * whatever is in both images keeps its inode.
 */
final class Rebuild {
    private final Image present;
    private final Image wanted;
    private final Path root;
    private final Path aside;
    private final Map<DiskFile, Path> putAside = new HashMap<>();
    private final Map<DiskFile, Path> built = new HashMap<>();

    Rebuild(Image present, Image wanted, Path root) {
        this.present = present;
        this.wanted = wanted;
        this.root = root;
        aside = root.resolveSibling("before-the-cut");
    }

    void run() throws IOException {
        Files.createDirectory(aside);
        takeApart(present.root, root);
        build(wanted.root, root);
        Scratch.delete(aside);
    }

    private void takeApart(DiskFile file, Path path) throws IOException {
        if (putAside.containsKey(file)) {
            Files.delete(path);
            return;
        }
        if (file.start != null && file.kind != DiskFile.Kind.LINK) {
            Attributes.allowEverything(path);
            for (Map.Entry<String, DiskFile> entry : present.entriesOf(file).entrySet()) {
                takeApart(entry.getValue(), path.resolve(entry.getKey()));
            }
        }
        putAside.put(file, move(path, aside.resolve(Integer.toString(putAside.size()))));
    }

    /** Moving a directory changes its entry for its parent, which takes the right to write. */
    private static Path move(Path from, Path to) throws IOException {
        Attributes locked =
                Files.isDirectory(from, NOFOLLOW_LINKS) && !Files.isWritable(from) ? Attributes.of(from) : null;
        if (locked != null) {
            Attributes.allowEverything(from);
        }
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        if (locked != null) {
            locked.applyTo(to);
        }
        return to;
    }

    private void build(DiskFile file, Path path) throws IOException {
        Path first = built.putIfAbsent(file, path);
        Path old = putAside.get(file);
        if (first != null) {
            Files.createLink(path, first);
            return;
        }
        if (old != null) {
            move(old, path);
        } else if (file.kind == DiskFile.Kind.LINK) {
            Files.createSymbolicLink(path, Path.of(requireNonNull(file.start).target()));
        } else if (file.kind == DiskFile.Kind.DIRECTORY) {
            Files.createDirectory(path);
        } else {
            Files.createFile(path);
        }
        if (file.start != null) {
            fill(file, path, old == null);
        }
    }

    private void fill(DiskFile file, Path path, boolean isNew) throws IOException {
        for (Map.Entry<String, DiskFile> entry : wanted.entriesOf(file).entrySet()) {
            build(entry.getValue(), path.resolve(entry.getKey()));
        }
        if (file.kind == DiskFile.Kind.REGULAR
                && (isNew || !wanted.contentsOf(file).equals(present.contentsOf(file)))) {
            try (FileChannel bytes =
                    FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
                wanted.contentsOf(file).writeTo(bytes);
            }
        }
        if (!Files.getLastModifiedTime(path, NOFOLLOW_LINKS).equals(wanted.timeOf(file))) {
            Files.setAttribute(path, "lastModifiedTime", wanted.timeOf(file), NOFOLLOW_LINKS);
        }
        wanted.attributesOf(file).applyTo(path);
    }
}
