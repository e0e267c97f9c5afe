package dev.lockstep.sessions.internal.disk;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folders whose absence decides what is deleted, so that it must be certain. Links to them are followed. */
public final class Folders {
    private Folders() {}

    /**
     * Returns true for a folder, and false for a path whose nearest existing ancestor is one. Every other answer is
     * thrown. "No such file" alone is not enough: it is also the answer for a link to an unmounted volume, for a
     * missing drive and, on Java 25, for a path that leads through a file.
     */
    public static boolean exists(Path absolute) throws IOException {
        for (Path path = absolute; path != null; path = path.getParent()) {
            BasicFileAttributes found = Disk.lookUp(path);
            if (found != null) {
                if (!isPlain(found)) {
                    requireLeadsToFolder(path);
                }
                return path.equals(absolute);
            }
        }
        throw new FileSystemException(absolute.toString(), null, "its drive is not there");
    }

    /** Lists a folder by name. It is empty if the folder is certainly absent. */
    public static List<Path> list(Path absolute) throws IOException {
        return exists(absolute) ? Disk.list(absolute) : List.of();
    }

    /** Returns whether the attributes are a folder's, and not those of a link or a Windows junction. */
    public static boolean isPlain(@Nullable BasicFileAttributes attributes) {
        return attributes != null && attributes.isDirectory() && !attributes.isOther();
    }

    private static void requireLeadsToFolder(Path path) throws IOException {
        try {
            if (!Files.readAttributes(path, BasicFileAttributes.class).isDirectory()) {
                throw new NotDirectoryException(path.toString());
            }
        } catch (NoSuchFileException dangling) {
            throw new FileSystemException(path.toString(), null, "a link whose target is missing");
        }
    }
}
