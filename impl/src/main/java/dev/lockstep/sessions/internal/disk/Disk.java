package dev.lockstep.sessions.internal.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads that follow no link, and never take an error for absence as {@code Files.exists} does. */
public final class Disk {
    private Disk() {}

    /** Returns null only if there is no such file. */
    public static @Nullable BasicFileAttributes lookUp(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }

    /** Lists a directory in the file system's order. A missing one is empty. */
    public static List<Path> listUnsorted(Path directory) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
            stream.forEach(entries::add);
        } catch (NoSuchFileException absent) {
            return entries;
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return entries;
    }

    /** Lists a directory by name, so that one store always gives the same steps. A missing one is empty. */
    public static List<Path> list(Path directory) throws IOException {
        List<Path> entries = listUnsorted(directory);
        Collections.sort(entries);
        return entries;
    }

    /**
     * Returns the attributes of a regular file, or null if there is no such file. Anything else is refused here,
     * because opening a pipe would wait for ever.
     */
    public static @Nullable BasicFileAttributes lookUpFile(Path file) throws IOException {
        BasicFileAttributes attributes = lookUp(file);
        if (attributes != null && !attributes.isRegularFile()) {
            throw new MalformedFileException(file, attributes.isSymbolicLink() ? "a link" : "not a regular file");
        }
        return attributes;
    }

    /** Reads a whole regular file, or returns null if there is no such file. */
    public static byte @Nullable [] read(Path file, int limitInMiB) throws IOException {
        if (lookUpFile(file) == null) {
            return null;
        }
        try (SeekableByteChannel channel = Files.newByteChannel(file, StandardOpenOption.READ, NOFOLLOW_LINKS)) {
            long size = channel.size();
            if (size > (long) limitInMiB << 20) {
                throw new MalformedFileException(file, "larger than the limit of " + limitInMiB + " MiB");
            }
            return read(channel, (int) size);
        } catch (NoSuchFileException removed) {
            return null;
        }
    }

    /** Reads from the channel's position until it has that many bytes or the file ends. */
    public static byte[] read(SeekableByteChannel channel, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                return Arrays.copyOf(buffer.array(), buffer.position());
            }
        }
        return buffer.array();
    }
}
