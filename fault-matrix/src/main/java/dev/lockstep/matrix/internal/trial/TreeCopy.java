package dev.lockstep.matrix.internal.trial;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;

/** Copies a project with its modes, times and links. */
final class TreeCopy extends SimpleFileVisitor<Path> {
    private final Path from;
    private final Path to;
    private final Set<Path> excluded;

    TreeCopy(Path from, Path to, Set<Path> excluded) {
        this.from = from;
        this.to = to;
        this.excluded = excluded;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) throws IOException {
        if (excluded.contains(directory)) {
            return FileVisitResult.SKIP_SUBTREE;
        }
        Files.createDirectories(copyOf(directory));
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (excluded.contains(file)) {
            return FileVisitResult.CONTINUE;
        }
        if (attributes.isSymbolicLink()) {
            // A link into the project must lead into the copy, or a test would read and write the original.
            Path target = file.resolveSibling(Files.readSymbolicLink(file)).normalize();
            Files.createSymbolicLink(copyOf(file), target.startsWith(from) ? copyOf(target) : target);
        } else if (attributes.isRegularFile()) {
            Files.copy(file, copyOf(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        return FileVisitResult.CONTINUE;
    }

    private Path copyOf(Path original) {
        return to.resolve(from.relativize(original));
    }
}
