package dev.lockstep.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A temporary directory, which is deleted on close, and at the latest when the JVM exits. */
public final class Scratch implements AutoCloseable {
    private static final int DELETE_ATTEMPTS = 20;
    private static final int LONGEST_DESCENT = 800;
    private static final Set<Scratch> OPEN = new HashSet<>();
    private static final Random NAMES = new SecureRandom();
    private static volatile boolean exiting;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::deleteAll, "lockstep-scratch"));
    }

    private final Path directory;
    private final Runnable stopWriters;

    private Scratch(Path directory, Runnable stopWriters) {
        this.directory = directory;
        this.stopWriters = stopWriters;
    }

    /** {@code stopWriters} runs before the directory is deleted, and may run twice. */
    public static Scratch create(Path parent, String prefix, Runnable stopWriters) {
        stopIfExiting();
        synchronized (OPEN) {
            if (exiting) {
                throw new IllegalStateException("The JVM is exiting");
            }
            try {
                var scratch = new Scratch(makeDirectory(parent, prefix).toRealPath(), stopWriters);
                OPEN.add(scratch);
                return scratch;
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot make a directory in " + parent + ": " + e, e);
            }
        }
    }

    /** All names are equally long, so that a file which holds one has the same size in each. */
    private static Path makeDirectory(Path parent, String prefix) throws IOException {
        Path made = parent.resolve(prefix + String.format(Locale.ROOT, "%019d", NAMES.nextLong() >>> 1));
        return isPosix(parent)
                ? Files.createDirectory(
                        made, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectory(made);
    }

    public Path path() {
        return directory;
    }

    public void empty() throws IOException {
        stopIfExiting();
        deleteContents(directory, directory);
    }

    /** Threads go on while shutdown hooks run. This one would make files again, or report its dying processes. */
    public static void stopIfExiting() {
        while (exiting) {
            LockSupport.park();
        }
    }

    @Override
    public void close() {
        stopWriters.run();
        try {
            delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + directory + ": " + e, e);
        }
        synchronized (OPEN) {
            OPEN.remove(this);
        }
    }

    private static void deleteAll() {
        synchronized (OPEN) {
            exiting = true;
            OPEN.forEach(Scratch::deleteAtExit);
        }
    }

    /** A set-up or a step that is under way may still add a file. */
    private void deleteAtExit() {
        stopWriters.run();
        for (int attempt = 1; attempt <= DELETE_ATTEMPTS; attempt++) {
            try {
                delete(directory);
                return;
            } catch (IOException e) {
                if (attempt == DELETE_ATTEMPTS) {
                    System.err.println("Cannot delete " + directory + ": " + e);
                }
            }
        }
    }

    /** Deletes a tree, even what was made read-only or unreadable in it. Links are not followed. */
    public static void delete(Path path) throws IOException {
        delete(path, path);
    }

    private static void delete(Path path, Path top) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            if (path.toString().length() - top.toString().length() > LONGEST_DESCENT && isPosix(path)) {
                // No path could name what lies much deeper, so it comes up first.
                Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
                delete(Files.move(path, Files.createTempDirectory(top, ""), StandardCopyOption.ATOMIC_MOVE), top);
                return;
            }
            deleteContents(path, top);
        }
        if (!isPosix(path) && Files.exists(path, NOFOLLOW_LINKS)) {
            Files.setAttribute(path, "dos:readonly", false, NOFOLLOW_LINKS);
        }
        Files.deleteIfExists(path);
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static void deleteContents(Path parent, Path top) throws IOException {
        try {
            deleteEntries(parent, top);
        } catch (AccessDeniedException locked) {
            if (!isPosix(parent)) {
                throw locked;
            }
            Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwx------"));
            deleteEntries(parent, top);
        }
    }

    private static void deleteEntries(Path parent, Path top) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
            for (Path entry : entries) {
                delete(entry, top);
            }
        }
    }
}
