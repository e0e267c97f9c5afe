package dev.lockstep.harness.internal.nio;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An open directory. As in the JDK, its entries are read when the first is asked for, a buffer at a time. They come
 * sorted unless the dialect says otherwise, so that a schedule means the same on every file system.
 */
final class Listing implements DirectoryStream<Path> {
    private static final int BUFFER_BYTES = 32 << 10;
    private static final int ENTRY_BYTES_WITHOUT_NAME = 24;

    private final SteppedFileSystem fileSystem;
    private final Stepper stepper;
    private final Filter<? super Path> filter;
    private final String path;
    private final long handle;
    private final Deque<Path> unread = new ArrayDeque<>();
    private Iterator<Path> real = Collections.emptyIterator();
    private boolean secure;
    private boolean atEnd;
    private boolean handedOut;

    Listing(SteppedFileSystem fileSystem, Path directory, Filter<? super Path> filter) throws IOException {
        this.fileSystem = fileSystem;
        this.filter = filter;
        stepper = fileSystem.stepper;
        path = SteppedFileSystem.text(directory);
        handle = stepper.open(Operation.on(Op.LIST, path, Flag.OPENS_ONLY, Flag.SORTS), () -> open(directory))
                .handle();
    }

    @SuppressWarnings("StreamResourceLeak") // The stepper closes it.
    private DirectoryStream<Path> open(Path directory) throws IOException {
        DirectoryStream<Path> stream = Files.newDirectoryStream(SteppedFileSystem.unwrap(directory));
        real = stream.iterator();
        secure = stream instanceof SecureDirectoryStream && stepper.dialect().version() > 1;
        if (stepper.dialect().listsAtOpen()) {
            read(Long.MAX_VALUE);
        }
        return stream;
    }

    /** Whether the program would get a {@link SecureDirectoryStream} without us. In version 1 it got none. */
    boolean isSecure() {
        return secure;
    }

    private boolean read(long bytes) {
        List<Path> entries = new ArrayList<>();
        for (long used = 0; used < bytes && !atEnd; ) {
            atEnd = !real.hasNext();
            if (!atEnd) {
                Path entry = real.next();
                entries.add(entry);
                used += ENTRY_BYTES_WITHOUT_NAME
                        + entry.getFileName().toString().length();
            }
        }
        if (!stepper.dialect().has(Dialect.Option.UNSORTED)) {
            Collections.sort(entries);
        }
        return unread.addAll(entries);
    }

    private @Nullable Path nextAccepted() {
        try {
            while (!unread.isEmpty() || !atEnd) {
                if (unread.isEmpty()) {
                    stepper.step(
                            Operation.onHandle(Op.READ, path, handle, Flag.SINCE_VERSION_2, Flag.SORTS),
                            () -> read(BUFFER_BYTES));
                } else {
                    Path entry = fileSystem.wrap(unread.remove());
                    if (filter.accept(entry)) {
                        return entry;
                    }
                }
            }
            return null;
        } catch (IOException e) {
            throw new DirectoryIteratorException(e);
        }
    }

    @Override
    public Iterator<Path> iterator() {
        if (handedOut) {
            throw new IllegalStateException("The directory stream is closed, or its iterator was already obtained");
        }
        handedOut = true;
        return new Iterator<>() {
            private @Nullable Path ahead;

            @Override
            public boolean hasNext() {
                ahead = ahead == null ? nextAccepted() : ahead;
                return ahead != null;
            }

            @Override
            public Path next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                Path entry = requireNonNull(ahead);
                ahead = null;
                return entry;
            }
        };
    }

    @Override
    public void close() throws IOException {
        handedOut = true;
        atEnd = true;
        unread.clear();
        stepper.closeWithoutStep(handle);
    }
}
