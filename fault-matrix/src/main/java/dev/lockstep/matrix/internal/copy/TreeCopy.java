package dev.lockstep.matrix.internal.copy;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.lockstep.internal.BadInputException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies a project with its modes, times and links, and passes over what is there already. Each file goes to its whole
 * path below {@code place}, so a relative link needs no change. What a link names outside the project is copied too,
 * or a build would write a mutant into the user's files.
 */
final class TreeCopy extends SimpleFileVisitor<Path> {
    private static final int MOST_FILES_OUTSIDE = 100_000;
    private static final long MOST_BYTES_OUTSIDE = 1L << 30;

    private final Original original;
    private final Path place;
    private final Set<Path> visited = new HashSet<>();
    private final Map<Path, Path> linksByTarget = new TreeMap<>();
    private int filesOutside;
    private long bytesOutside;

    TreeCopy(Original original, Path place) {
        this.original = original;
        this.place = place;
    }

    static Path copyOf(Path path, Path place) {
        return place.resolve(requireNonNull(path.getRoot()).relativize(path));
    }

    void run() throws IOException {
        Files.createDirectories(copyOf(original.root(), place));
        Files.walkFileTree(original.root(), this);
        while (!linksByTarget.isEmpty()) {
            Path target = linksByTarget.keySet().iterator().next();
            measure(requireNonNull(linksByTarget.remove(target)), target);
            Files.createDirectories(requireNonNull(copyOf(target, place).getParent()));
            Files.walkFileTree(target, this);
        }
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) throws IOException {
        if (original.excluded().contains(directory) || !visited.add(directory)) {
            return FileVisitResult.SKIP_SUBTREE;
        }
        Files.createDirectories(copyOf(directory, place)).toFile().setWritable(true);
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure) throws IOException {
        if (failure != null) {
            throw failure;
        }
        Path copy = copyOf(directory, place);
        Files.setLastModifiedTime(copy, Files.getLastModifiedTime(directory));
        if (copy.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            // Unlike the POSIX view, this one holds the sticky and set-group-id bits.
            Files.setAttribute(copy, "unix:mode", Files.getAttribute(directory, "unix:mode"));
        }
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (original.excluded().contains(file) || !visited.add(file)) {
            return FileVisitResult.CONTINUE;
        }
        Path copy = copyOf(file, place);
        try {
            if (attributes.isSymbolicLink()) {
                Path target = targetInCopy(file);
                if (!Files.exists(copy, NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(copy, target);
                }
            } else if (attributes.isRegularFile() && !Files.exists(copy, NOFOLLOW_LINKS)) {
                Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
        } catch (IOException e) {
            return visitFileFailed(file, e);
        }
        return FileVisitResult.CONTINUE;
    }

    /** A test could not have read these either. */
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
        if (Files.isReadable(file)) {
            throw failure;
        }
        return FileVisitResult.CONTINUE;
    }

    private Path targetInCopy(Path link) throws IOException {
        Path written = Files.readSymbolicLink(link);
        Path named = link.resolveSibling(written).normalize();
        Path target = named.startsWith(original.root())
                ? named
                : named.toFile().getCanonicalFile().toPath();
        if (!target.startsWith(original.root())) {
            if (original.keptLinks().stream().anyMatch(link::startsWith) || isNoUsersFile(target)) {
                return named;
            }
            if (original.root().startsWith(target)) {
                throw refusal(link, target, "holds the project itself");
            }
            if (!visited.contains(target) && Files.exists(requireNonNull(target.getParent()))) {
                linksByTarget.put(target, link);
            }
        }
        Path copy = copyOf(target, place);
        return copyOf(link, place).resolveSibling(written).normalize().equals(copy) ? written : copy;
    }

    /** A device, what cannot be written, or an installed program, which finds its libraries by where it is. */
    private static boolean isNoUsersFile(Path target) {
        if (Files.isRegularFile(target)) {
            return !Files.isWritable(target) || isInstalledProgram(target);
        }
        return Files.exists(target) && !(Files.isDirectory(target) && Files.isWritable(target));
    }

    /** Without a lib beside it, or in ~/.local, a bin folder is where people put what they build. */
    private static boolean isInstalledProgram(Path file) {
        Path folder = requireNonNull(file.getParent());
        return Files.isExecutable(file)
                && folder.endsWith("bin")
                && !folder.endsWith(".local/bin")
                && Files.isDirectory(folder.resolveSibling("lib"));
    }

    private void measure(Path link, Path target) throws IOException {
        Files.walkFileTree(target, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytesOutside += attributes.size();
                if (++filesOutside > MOST_FILES_OUTSIDE || bytesOutside > MOST_BYTES_OUTSIDE) {
                    throw refusal(link, target, "takes such copies past 100,000 files or 1 GiB");
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private static BadInputException refusal(Path link, Path target, String problem) {
        return new BadInputException(
                link + " leads out of the project, so tests need a copy of " + target + ", but that " + problem
                        + "; list the link under exclude, or under keep-links if nothing writes through it");
    }
}
