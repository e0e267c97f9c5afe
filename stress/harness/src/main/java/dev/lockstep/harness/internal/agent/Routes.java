package dev.lockstep.harness.internal.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.stream.Stream;

/** Tells whether the system would pass through the root on its way to a path. */
final class Routes {
    /** Linux gives up after this many. */
    private static final int MOST_LINKS = 40;

    private Routes() {}

    /** {@code java.io} accepts names that {@code Path} cannot spell. Their directory then decides. */
    static boolean leadInto(Path root, String name) {
        try {
            return leadInto(root, Path.of(name));
        } catch (InvalidPathException e) {
            return leadInto(root, Objects.requireNonNullElse(new File(name).getParent(), ""));
        }
    }

    /** Follows links name by name, since the last one may dangle, and one in the root may lead out again. */
    static boolean leadInto(Path root, Path path) {
        Deque<Path> names = new ArrayDeque<>();
        Path absolute = path.toAbsolutePath();
        absolute.forEach(names::add);
        Path here = Objects.requireNonNull(absolute.getRoot());
        int links = 0;
        try {
            while (!names.isEmpty() && links <= MOST_LINKS) {
                Path next = here.resolve(names.pop()).normalize();
                if (next.startsWith(root)) {
                    return true;
                }
                BasicFileAttributes found = Files.readAttributes(next, BasicFileAttributes.class, NOFOLLOW_LINKS);
                if (found.isSymbolicLink()) {
                    links++;
                    Path target = Files.readSymbolicLink(next);
                    for (int i = target.getNameCount() - 1; i >= 0; i--) {
                        names.push(target.getName(i));
                    }
                    here = Objects.requireNonNullElse(target.getRoot(), here);
                } else if (found.isRegularFile()) {
                    return (int) Files.getAttribute(next, "unix:nlink") > 1 && holds(root, found);
                } else {
                    here = next;
                }
            }
            return false;
        } catch (IOException theSystemStopsHereToo) {
            return false;
        }
    }

    /** Looks for another name of a file that has hard links. */
    private static boolean holds(Path root, BasicFileAttributes file) {
        try (Stream<Path> same =
                Files.find(root, Integer.MAX_VALUE, (path, each) -> Objects.equals(each.fileKey(), file.fileKey()))) {
            return same.findAny().isPresent();
        } catch (IOException | UncheckedIOException cannotTell) {
            return Files.exists(root);
        }
    }
}
