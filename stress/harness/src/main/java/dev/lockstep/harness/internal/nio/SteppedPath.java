package dev.lockstep.harness.internal.nio;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.jspecify.annotations.Nullable;

/** A real path whose file operations are steps. */
final class SteppedPath implements Path {
    final Path real;
    private final SteppedFileSystem fileSystem;

    SteppedPath(SteppedFileSystem fileSystem, Path real) {
        this.fileSystem = fileSystem;
        this.real = real;
    }

    private @Nullable Path wrapIfAny(@Nullable Path path) {
        return path == null ? null : fileSystem.wrap(path);
    }

    @Override
    public FileSystem getFileSystem() {
        return fileSystem;
    }

    @Override
    public boolean isAbsolute() {
        return real.isAbsolute();
    }

    @Override
    public @Nullable Path getRoot() {
        return wrapIfAny(real.getRoot());
    }

    @Override
    public @Nullable Path getFileName() {
        return wrapIfAny(real.getFileName());
    }

    @Override
    public @Nullable Path getParent() {
        return wrapIfAny(real.getParent());
    }

    @Override
    public int getNameCount() {
        return real.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return fileSystem.wrap(real.getName(index));
    }

    @Override
    public Path subpath(int begin, int end) {
        return fileSystem.wrap(real.subpath(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return real.startsWith(SteppedFileSystem.unwrap(other));
    }

    @Override
    public boolean endsWith(Path other) {
        return real.endsWith(SteppedFileSystem.unwrap(other));
    }

    @Override
    public Path normalize() {
        return fileSystem.wrap(real.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return fileSystem.wrap(real.resolve(SteppedFileSystem.unwrap(other)));
    }

    @Override
    public Path relativize(Path other) {
        return fileSystem.wrap(real.relativize(SteppedFileSystem.unwrap(other)));
    }

    /** The JDK looks at the disk to give a directory a final slash, and takes a failure for a file. */
    @Override
    public URI toUri() {
        Operation lookUp = SteppedProvider.on(Op.ACCESS, this).with(Operation.Flag.SINCE_VERSION_2);
        try {
            return fileSystem.stepper.step(lookUp.failingOnlyWith(), real::toUri);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Path toAbsolutePath() {
        return fileSystem.wrap(real.toAbsolutePath());
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        Operation lookUp = SteppedProvider.on(Op.ACCESS, this, options);
        return fileSystem.wrap(fileSystem.stepper.step(lookUp, () -> real.toRealPath(options)));
    }

    @Override
    public File toFile() {
        return real.toFile();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new ProviderMismatchException(fileSystem.refuse("a watch service"));
    }

    @Override
    public int compareTo(Path other) {
        return real.compareTo(SteppedFileSystem.unwrap(other));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        // The JDK's own path must not meet a stepped one, which its hook would report.
        if (other instanceof SteppedPath path) {
            return real.equals(path.real);
        }
        if (real.equals(other)) {
            fileSystem.stepper.wouldTrace("it compares a plain path with one from its root");
        }
        return false;
    }

    @Override
    public int hashCode() {
        return real.hashCode();
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
