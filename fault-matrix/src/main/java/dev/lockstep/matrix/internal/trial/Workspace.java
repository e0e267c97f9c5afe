package dev.lockstep.matrix.internal.trial;

import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Owns a run's temporary directories and processes. None outlives it, even after Ctrl-C. */
public final class Workspace implements AutoCloseable {
    private final Set<ProcessTree> running = ConcurrentHashMap.newKeySet();
    private final Scratch scratch =
            Scratch.create(Path.of(System.getProperty("java.io.tmpdir")), "fault-matrix", this::stopProcesses);
    private int directories;
    private boolean closed;

    public Path root() {
        return scratch.path();
    }

    /** A directory whose name is never used again, because JVMs cache classes by where they came from. */
    public synchronized Path newDirectory() throws IOException {
        return Files.createDirectory(root().resolve(Integer.toString(++directories)));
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
            Scratch.delete(directory);
        } catch (IOException e) {
            System.err.println("fault-matrix: Cannot delete " + directory + ": " + e);
        }
    }

    private synchronized void stopProcesses() {
        closed = true;
        List.copyOf(running).forEach(ProcessTree::close);
    }

    @Override
    public void close() {
        try {
            scratch.close();
        } catch (UncheckedIOException e) {
            System.err.println("fault-matrix: " + e.getMessage());
        }
    }
}
