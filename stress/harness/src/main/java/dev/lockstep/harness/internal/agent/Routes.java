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
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells where the system would go on its way to a path. */
final class Routes {
    /** Linux gives up after this many. */
    private static final int MOST_LINKS = 40;

    private Routes() {}

    /**
     * One way through the file system.
     *
     * @param links the symbolic links on it
     * @param end where it ends, with no links: at the path, at the first name that is missing, or in the root
     * @param file the key of the regular file there
     */
    record Route(
            boolean leadsIntoRoot,
            List<Path> links,
            Path end,
            @Nullable Object file) {}

    /** {@code java.io} accepts names that {@code Path} cannot spell. Their directory then decides. */
    static Path pathOf(Object nameOrPath) {
        if (nameOrPath instanceof Path path) {
            return path;
        }
        String name = nameOrPath.toString();
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            return pathOf(Objects.requireNonNullElse(new File(name).getParent(), ""));
        }
    }

    /** Follows links name by name, since the last one may dangle, and one in the root may lead out again. */
    static Route follow(Path root, Path path, boolean throughLastLink) {
        Deque<Path> names = new ArrayDeque<>();
        Path absolute = path.toAbsolutePath();
        absolute.forEach(names::add);
        Path here = Objects.requireNonNull(absolute.getRoot());
        Path next = here;
        List<Path> links = new ArrayList<>();
        try {
            while (!names.isEmpty() && links.size() <= MOST_LINKS) {
                next = here.resolve(names.pop()).normalize();
                if (next.startsWith(root)) {
                    return new Route(true, links, next, null);
                }
                BasicFileAttributes found = Files.readAttributes(next, BasicFileAttributes.class, NOFOLLOW_LINKS);
                if (found.isSymbolicLink() && (throughLastLink || !names.isEmpty())) {
                    links.add(next);
                    Path target = Files.readSymbolicLink(next);
                    for (int i = target.getNameCount() - 1; i >= 0; i--) {
                        names.push(target.getName(i));
                    }
                    here = Objects.requireNonNullElse(target.getRoot(), here);
                } else if (found.isRegularFile()) {
                    boolean linkedIn = (int) Files.getAttribute(next, "unix:nlink") > 1 && holds(root, found);
                    return new Route(linkedIn, links, next, found.fileKey());
                } else {
                    here = next;
                }
            }
            return new Route(false, links, here, null);
        } catch (IOException theSystemStopsHereToo) {
            return new Route(false, links, next, null);
        }
    }

    /** Looks for another name of a file that has hard links. */
    static boolean holds(Path root, BasicFileAttributes file) {
        try (Stream<Path> same =
                Files.find(root, Integer.MAX_VALUE, (path, each) -> Objects.equals(each.fileKey(), file.fileKey()))) {
            return same.findAny().isPresent();
        } catch (IOException | UncheckedIOException cannotTell) {
            return Files.exists(root);
        }
    }
}
