package dev.lockstep.harness.internal.run;

import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A root and an output directory, in memory if the machine allows. */
public final class RunDirectories implements AutoCloseable {
    private final Scratch scratch = Scratch.create(parent(), "lockstep-", () -> {});

    private RunDirectories() {}

    public static RunDirectories create() {
        var directories = new RunDirectories();
        try {
            directories.empty();
            return directories;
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
        return scratch.path().resolve("root");
    }

    public Path out() {
        return scratch.path().resolve("out");
    }

    /** Starts afresh at the same paths, so that a path written into a file is the same in each schedule. */
    public void empty() throws IOException {
        scratch.empty();
        Files.createDirectory(root());
        Files.createDirectory(out());
    }

    @Override
    public void close() {
        scratch.close();
    }
}
