package dev.lockstep.harness.internal.nio;

import dev.lockstep.harness.internal.stepper.Stepper;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The default file system, seen through one actor's steps. */
public final class SteppedFileSystem extends FileSystem {
    private final FileSystem real = FileSystems.getDefault();
    private final SteppedProvider provider;
    final Stepper stepper;

    public SteppedFileSystem(Stepper stepper) {
        this.stepper = stepper;
        provider = new SteppedProvider(this, stepper);
    }

    public Path wrap(Path path) {
        return new SteppedPath(this, path);
    }

    public static Path unwrap(Path path) {
        return path instanceof SteppedPath stepped ? stepped.real : path;
    }

    /** Returns why something is refused. It is a gap too, since a program may catch the exception and carry on. */
    String refuse(String what) {
        stepper.unmodelled("it asked for " + what);
        return "Lockstep cannot step " + what;
    }

    /** Returns a path as an operation names it. */
    static String text(Path path) {
        return unwrap(path).toAbsolutePath().toString();
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return real.getSeparator();
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        List<Path> roots = new ArrayList<>();
        real.getRootDirectories().forEach(root -> roots.add(wrap(root)));
        return roots;
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        List<FileStore> stores = new ArrayList<>();
        real.getFileStores().forEach(store -> stores.add(new SteppedFileStore(stepper, store)));
        return stores;
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return real.supportedFileAttributeViews();
    }

    @Override
    public Path getPath(String first, String... more) {
        return wrap(real.getPath(first, more));
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        PathMatcher matcher = real.getPathMatcher(syntaxAndPattern);
        return path -> matcher.matches(unwrap(path));
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        return real.getUserPrincipalLookupService();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException(refuse("a watch service"));
    }
}
