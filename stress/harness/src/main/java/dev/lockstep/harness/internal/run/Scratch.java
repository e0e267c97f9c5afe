package dev.lockstep.harness.internal.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** A root and an output directory, which are deleted on close, and at the latest when the JVM exits. */
public final class Scratch implements AutoCloseable {
    private static final int DELETE_ATTEMPTS = 20;
    private static final Set<Scratch> OPEN = new HashSet<>();
    private static volatile boolean exiting;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::deleteAll, "lockstep-scratch"));
    }

    private final Path directory;

    private Scratch(Path directory) {
        this.directory = directory;
    }

    public static Scratch create() {
        stopIfExiting();
        try {
            Scratch scratch;
            synchronized (OPEN) {
                if (exiting) {
                    throw new IllegalStateException("The JVM is exiting");
                }
                scratch = new Scratch(
                        Files.createTempDirectory(parent(), "lockstep-").toRealPath());
                OPEN.add(scratch);
            }
            scratch.empty();
            return scratch;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a directory in " + parent() + ": " + e, e);
        }
    }

    private static Path parent() {
        Path memory = Path.of("/dev/shm");
        String fallback = Files.isWritable(memory) ? memory.toString() : System.getProperty("java.io.tmpdir");
        return Path.of(System.getProperty("lockstep.tmpdir", fallback));
    }

    public Path root() {
        return directory.resolve("root");
    }

    public Path out() {
        return directory.resolve("out");
    }

    /** Starts afresh at the same paths, so that a path written into a file is the same in each schedule. */
    public void empty() throws IOException {
        stopIfExiting();
        deleteContents(directory);
        Files.createDirectory(root());
        Files.createDirectory(out());
    }

    /** Threads go on while shutdown hooks run. This one would make files again, or report its dying actors. */
    static void stopIfExiting() {
        while (exiting) {
            LockSupport.park();
        }
    }

    @Override
    public void close() {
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

    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            deleteContents(path);
        }
        Files.deleteIfExists(path);
    }

    private static void deleteContents(Path parent) throws IOException {
        try {
            deleteEntries(parent);
        } catch (AccessDeniedException lockedByAnActor) {
            Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwx------"));
            deleteEntries(parent);
        }
    }

    private static void deleteEntries(Path parent) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
            for (Path entry : entries) {
                delete(entry);
            }
        }
    }
}
