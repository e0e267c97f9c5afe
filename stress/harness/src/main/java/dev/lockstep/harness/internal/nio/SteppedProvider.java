package dev.lockstep.harness.internal.nio;

import static dev.lockstep.harness.internal.nio.SteppedFileSystem.text;
import static dev.lockstep.harness.internal.nio.SteppedFileSystem.unwrap;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a step of each call that reaches the disk. A call that is several system calls is several steps. */
final class SteppedProvider extends FileSystemProvider {
    private static final Pattern TIME = Pattern.compile("(?:(?:basic|posix|unix|dos):)?last(Modified|Access)Time");

    private final SteppedFileSystem fileSystem;
    private final Stepper stepper;

    private interface Change {
        void apply() throws IOException;
    }

    SteppedProvider(SteppedFileSystem fileSystem, Stepper stepper) {
        this.fileSystem = fileSystem;
        this.stepper = stepper;
    }

    static Operation on(Op op, Path path, LinkOption... options) {
        return options.length == 0 ? Operation.on(op, text(path)) : Operation.on(op, text(path), Flag.NOFOLLOW);
    }

    private void step(Operation operation, Change change) throws IOException {
        stepper.step(operation, () -> {
            change.apply();
            return true;
        });
    }

    @Override
    public String getScheme() {
        return Escapes.SCHEME;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return fileSystem;
    }

    @Override
    public Path getPath(URI uri) {
        return fileSystem.wrap(Path.of(uri));
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Set<OpenOption> kept = new HashSet<>(options);
        // Java unlinks such a file as soon as it is open.
        boolean unlink = kept.remove(StandardOpenOption.DELETE_ON_CLOSE);
        Operation open = opening(path, kept);
        Stepper.Opened<FileChannel> opened = stepper.open(open, () -> {
            if (stepper.isUnguarded() && kept.remove(StandardOpenOption.CREATE_NEW)) {
                kept.add(StandardOpenOption.CREATE);
            }
            return FileChannel.open(unwrap(path), kept, attributes);
        });
        if (unlink) {
            deleteIfExists(path);
        }
        return new SteppedChannel(stepper, opened, open);
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path,
            Set<? extends OpenOption> options,
            @Nullable ExecutorService executor,
            FileAttribute<?>... attributes) {
        throw new UnsupportedOperationException(fileSystem.refuse("an asynchronous channel"));
    }

    private static Operation opening(Path path, Set<OpenOption> options) {
        boolean append = options.contains(StandardOpenOption.APPEND);
        boolean writes = append || options.contains(StandardOpenOption.WRITE);
        boolean exclusive = writes && options.contains(StandardOpenOption.CREATE_NEW);
        boolean creates = exclusive || (writes && options.contains(StandardOpenOption.CREATE));
        Map<Flag, Boolean> flags = Map.of(
                Flag.WRITABLE,
                writes,
                Flag.APPEND,
                append,
                Flag.EXCLUSIVE,
                exclusive,
                Flag.GUARDS,
                exclusive,
                Flag.TRUNCATE,
                writes && options.contains(StandardOpenOption.TRUNCATE_EXISTING),
                Flag.NOFOLLOW,
                options.contains(NOFOLLOW_LINKS),
                Flag.DURABLE,
                options.contains(StandardOpenOption.SYNC) || options.contains(StandardOpenOption.DSYNC));
        return Operation.on(
                creates ? Op.CREATE : Op.OPEN,
                text(path),
                flags.keySet().stream().filter(flags::get).toArray(Flag[]::new));
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        var listing = new Listing(fileSystem, directory, filter);
        return listing.isSecure() ? new SecureListing(stepper, directory, listing) : listing;
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        step(on(Op.MKDIR, directory), () -> Files.createDirectory(unwrap(directory), attributes));
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) throws IOException {
        step(on(Op.SYMLINK, link), () -> Files.createSymbolicLink(unwrap(link), unwrap(target), attributes));
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        stepper.name(
                Operation.between(Op.LINK, text(existing), text(link)),
                () -> Files.createLink(unwrap(link), unwrap(existing)));
    }

    @Override
    public Path readSymbolicLink(Path link) throws IOException {
        return fileSystem.wrap(stepper.step(on(Op.READLINK, link), () -> Files.readSymbolicLink(unwrap(link))));
    }

    @Override
    public void delete(Path path) throws IOException {
        step(on(Op.DELETE, path), () -> Files.delete(unwrap(path)));
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        Transfers.copy(stepper, source, target, List.of(options));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {

        Transfers.move(stepper, source, target, List.of(options));
    }

    @Override
    public boolean isSameFile(Path first, Path second) throws IOException {
        return first.equals(second)
                || Objects.equals(
                        readAttributes(first, BasicFileAttributes.class).fileKey(),
                        readAttributes(second, BasicFileAttributes.class).fileKey());
    }

    @Override
    public boolean isHidden(Path path) throws IOException {
        return Files.isHidden(unwrap(path));
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return new SteppedFileStore(stepper, stepper.step(on(Op.ACCESS, path), () -> Files.getFileStore(unwrap(path))));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        step(on(Op.ACCESS, path), () -> unwrap(path).getFileSystem().provider().checkAccess(unwrap(path), modes));
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        V view = Files.getFileAttributeView(unwrap(path), type, options);
        if (view == null) {
            return null;
        }
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Stepper.Action<Optional<Object>> call = () -> call(view, method, arguments);
                    // Only the methods that reach the disk declare an exception.
                    if (method.getExceptionTypes().length == 0) {
                        return call.run().orElse(null);
                    }
                    if (method.getName().equals("setTimes")) {
                        new Times(stepper, path, options).set((FileTime) arguments[0], (FileTime) arguments[1]);
                        return null;
                    }
                    Op op = method.getName().matches("set.*|write|delete") ? Op.SETATTR : Op.STAT;
                    Operation operation = on(op, path, options);
                    boolean opensIt =
                            view instanceof UserDefinedFileAttributeView || view instanceof DosFileAttributeView;
                    Object answer = stepper.step(opensIt ? stepper.closingItsFile(operation) : operation, call)
                            .orElse(null);
                    if (answer instanceof BasicFileAttributes) {
                        stepper.readTimeOf(text(path));
                    }
                    return answer;
                }));
    }

    private static Optional<Object> call(Object view, Method method, Object @Nullable [] arguments) throws IOException {
        try {
            return Optional.ofNullable(method.invoke(view, arguments));
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        A real = stepper.step(on(Op.STAT, path, options), () -> Files.readAttributes(unwrap(path), type, options));
        // Most callers want the kind or the size. The search need not vary the times for those.
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getReturnType() == FileTime.class) {
                        stepper.readTimeOf(text(path));
                    }
                    return call(real, method, arguments).orElse(null);
                }));
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        Map<String, Object> values = stepper.step(
                onAttribute(Op.STAT, path, attributes, options),
                () -> Files.readAttributes(unwrap(path), attributes, options));
        if (values.values().stream().anyMatch(FileTime.class::isInstance)) {
            stepper.readTimeOf(text(path));
        }
        return values;
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) throws IOException {
        Matcher time = TIME.matcher(attribute);
        if (time.matches() && value instanceof FileTime given) {
            boolean modified = time.group(1).equals("Modified");
            new Times(stepper, path, options).set(modified ? given : null, modified ? null : given);
        } else {
            step(
                    onAttribute(Op.SETATTR, path, attribute, options),
                    () -> Files.setAttribute(unwrap(path), attribute, value, options));
        }
    }

    private Operation onAttribute(Op op, Path path, String attribute, LinkOption... options) {
        Operation operation = on(op, path, options);
        return attribute.startsWith("user:") || attribute.startsWith("dos:")
                ? stepper.closingItsFile(operation)
                : operation;
    }
}
