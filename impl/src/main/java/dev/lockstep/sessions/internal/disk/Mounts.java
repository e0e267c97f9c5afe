package dev.lockstep.sessions.internal.disk;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Tells where something is mounted. What lies behind a mount point is not the store's, whatever its path says. */
public interface Mounts {
    /** The path must not be a link to a folder. */
    boolean isMountPoint(Path path, boolean isFolder) throws IOException;

    /** Returns why a tree with this mount point cannot be removed. */
    static IOException inTheWay(Path point) {
        return new FileSystemException(point.toString(), null, "a mount point; unmount it first");
    }

    /** Returns the mounts as they are now. */
    static Mounts now() {
        return listedIn(Path.of("/proc/self/mountinfo"));
    }

    /**
     * Reads Linux's table, which alone shows a bind mount within one file system. Other systems have none, and there a
     * mount point is a folder on another device than its parent.
     */
    static Mounts listedIn(Path table) {
        String text;
        try {
            text = new String(Files.readAllBytes(table), Charset.forName(System.getProperty("sun.jnu.encoding")));
        } catch (NoSuchFileException none) {
            return (path, isFolder) -> isFolder && isOnAnotherDevice(path);
        } catch (IOException unreadable) {
            return (path, isFolder) -> {
                throw new IOException("cannot tell what is mounted: " + Causes.describe(unreadable), unreadable);
            };
        }
        Set<String> points = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (String line : text.split("\n", -1)) {
            String[] fields = line.split(" ", 6);
            if (fields.length == 6) {
                String point = fields[4].translateEscapes();
                points.add(point);
                names.add(point.substring(point.lastIndexOf('/') + 1));
            }
        }
        // The name rules out nearly every path without a system call.
        return (path, isFolder) -> names.contains(String.valueOf(path.getFileName()))
                && points.contains(
                        parentOf(path).toRealPath().resolve(path.getFileName()).toString());
    }

    /** Windows has no such number, and mounts through a junction, which counts as a link. */
    private static boolean isOnAnotherDevice(Path folder) throws IOException {
        return folder.getFileSystem().supportedFileAttributeViews().contains("unix")
                && !Files.getAttribute(folder, "unix:dev").equals(Files.getAttribute(parentOf(folder), "unix:dev"));
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.toAbsolutePath().getParent());
    }
}
