package dev.lockstep.sessions.internal.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Durable writes to files that only their owner can read. */
public final class PrivateFiles {
    private static final int LONGEST_PAUSE_IN_MILLIS = 2048;

    private PrivateFiles() {}

    public static void createDirectory(Path directory) throws IOException {
        Files.createDirectory(directory, permissions(directory, "rwx------"));
    }

    /** Makes each missing directory, and syncs its name. */
    public static void createDirectories(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent == null || Files.isDirectory(directory)) {
            return;
        }
        createDirectories(parent);
        try {
            createDirectory(directory);
        } catch (FileAlreadyExistsException taken) {
            if (!Files.isDirectory(directory)) {
                throw taken;
            }
        }
        syncDirectory(parent);
    }

    public static void createEmpty(Path file) throws IOException {
        Files.createFile(file, permissions(file, "rw-------"));
    }

    /** Opens the file with the options, writes every byte, and syncs. */
    public static void write(Path file, byte[] bytes, OpenOption... options) throws IOException {
        try (FileChannel channel = FileChannel.open(file, Set.of(options), permissions(file, "rw-------"))) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            while (buffer.hasRemaining()) {
                channel.write(buffer);
            }
            channel.force(true);
        }
    }

    /** Copies a file of any size to a new one, and syncs it. */
    public static void copy(Path from, Path to) throws IOException {
        try (InputStream source = Files.newInputStream(from, LinkOption.NOFOLLOW_LINKS);
                FileChannel target = FileChannel.open(to, Set.of(CREATE_NEW, WRITE), permissions(to, "rw-------"))) {
            source.transferTo(Channels.newOutputStream(target));
            target.force(true);
        }
    }

    /** Replaces a file in one step. The caller excludes other writers, and syncs the directory. */
    public static void replace(Path file, byte[] bytes) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".lockstep-tmp");
        Files.deleteIfExists(temporary);
        try {
            write(temporary, bytes, CREATE_NEW, WRITE);
            moveOver(temporary, file);
        } catch (IOException e) {
            try {
                Files.deleteIfExists(temporary);
            } catch (IOException cleanUp) {
                e.addSuppressed(cleanUp);
            }
            throw e;
        }
    }

    /** Windows refuses to replace a file that a reader has open, and gives no way to wait for the reader. */
    private static void moveOver(Path from, Path to) throws IOException {
        for (int pauseInMillis = 1; ; pauseInMillis *= 2) {
            try {
                Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (AccessDeniedException e) {
                if (isPosix(to) || pauseInMillis > LONGEST_PAUSE_IN_MILLIS) {
                    throw e;
                }
                LockSupport.parkNanos(pauseInMillis * 1_000_000L);
            }
        }
    }

    public static void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory as a channel.
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    private static FileAttribute<?>[] permissions(Path path, String mode) {
        return isPosix(path)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
