package dev.lockstep.matrix.internal.trial;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.file.StandardDeleteOption;

/** Owns a run's temporary directories and processes. None outlives it, even after Ctrl-C. */
public final class Scratch implements AutoCloseable {
    private final Path root;
    private final Set<ProcessTree> running = ConcurrentHashMap.newKeySet();
    private final Thread atExit = new Thread(this::clear);
    private int directories;
    private boolean closed;

    public Scratch() throws IOException {
        root = Files.createTempDirectory("fault-matrix").toRealPath();
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    public Path root() {
        return root;
    }

    /** A directory whose name is never used again, because JVMs cache classes by where they came from. */
    public synchronized Path newDirectory() throws IOException {
        return Files.createDirectory(root.resolve(Integer.toString(++directories)));
    }

    public synchronized ProcessTree start(ProcessBuilder builder) throws IOException {
        if (closed) {
            throw new IOException("interrupted");
        }
        var tree = new ProcessTree(builder, running::remove);
        running.add(tree);
        return tree;
    }

    /** Deletes what it can. What a test has made undeletable is no reason to lose the verdicts. */
    public static void discard(Path directory) {
        try {
            if (Files.exists(directory)) {
                PathUtils.deleteDirectory(directory);
            }
        } catch (IOException | UncheckedIOException readOnly) {
            try {
                PathUtils.deleteDirectory(directory, StandardDeleteOption.OVERRIDE_READ_ONLY);
            } catch (IOException | UncheckedIOException e) {
                System.err.println("fault-matrix: could not delete " + directory + ": " + e);
            }
        }
    }

    private synchronized void clear() {
        closed = true;
        List.copyOf(running).forEach(ProcessTree::close);
        discard(root);
    }

    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook is running, and finds nothing left to do.
        }
    }
}
