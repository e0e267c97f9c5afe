package dev.lockstep.harness.internal.nio;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.util.Iterator;
import java.util.Set;

/**
 * A listing that also works on its entries. It goes by the directory's name where the JDK goes by the open directory,
 * which differs once another actor renames that. So each such use is a gap.
 */
final class SecureListing implements SecureDirectoryStream<Path> {
    private final Stepper stepper;
    private final Path directory;
    private final Listing listing;

    SecureListing(Stepper stepper, Path directory, Listing listing) {
        this.stepper = stepper;
        this.directory = directory;
        this.listing = listing;
    }

    private Path resolve(Path name) {
        stepper.unmodelled("it uses a SecureDirectoryStream, whose names are relative to an open directory");
        return directory.resolve(name);
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    public SecureDirectoryStream<Path> newDirectoryStream(Path name, LinkOption... options) throws IOException {
        Path path = resolve(name);
        if (options.length > 0 && Files.isSymbolicLink(path)) {
            throw new FileSystemException(name.toString(), null, "Too many levels of symbolic links");
        }
        return (SecureDirectoryStream<Path>) Files.newDirectoryStream(path);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path name, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return Files.newByteChannel(resolve(name), options, attributes);
    }

    @Override
    public void deleteFile(Path name) throws IOException {
        delete(name, false);
    }

    @Override
    public void deleteDirectory(Path name) throws IOException {
        delete(name, true);
    }

    private void delete(Path name, boolean asDirectory) throws IOException {
        Path path = resolve(name);
        stepper.step(SteppedProvider.on(Op.DELETE, path), () -> {
            Path real = SteppedFileSystem.unwrap(path);
            if (Files.readAttributes(real, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                            .isDirectory()
                    != asDirectory) {
                throw new FileSystemException(
                        name.toString(), null, asDirectory ? "Not a directory" : "Is a directory");
            }
            Files.delete(real);
            return true;
        });
    }

    @Override
    public void move(Path name, SecureDirectoryStream<Path> other, Path newName) throws IOException {
        if (!(other instanceof SecureListing target)) {
            throw new ProviderMismatchException(resolve(name).toString());
        }
        Files.move(resolve(name), target.resolve(newName), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Class<V> type) {
        return getFileAttributeView(Path.of(""), type);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path name, Class<V> type, LinkOption... options) {
        return Files.getFileAttributeView(resolve(name), type, options);
    }

    @Override
    public Iterator<Path> iterator() {
        return listing.iterator();
    }

    @Override
    public void close() throws IOException {
        listing.close();
    }
}
