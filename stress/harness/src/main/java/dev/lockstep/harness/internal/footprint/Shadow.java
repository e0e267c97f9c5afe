package dev.lockstep.harness.internal.footprint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.harness.internal.power.Attributes;
import dev.lockstep.harness.internal.power.Contents;
import dev.lockstep.harness.internal.power.DiskFile;
import dev.lockstep.harness.internal.power.Piece;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the {@link Recorder} last saw of one inode. */
final class Shadow implements AutoCloseable {
    final Inode inode;
    final DiskFile file;
    final Map<Path, Inode> entries = new HashMap<>();
    Contents contents = Contents.EMPTY;
    FileTime modified = FileTime.fromMillis(0);

    /** Whether it has been moved out of the root. */
    boolean hasLeft;

    /** Leads to a file that has no name yet, through its maker's descriptor. */
    private @Nullable Path nameless;

    private @Nullable Attributes attributes;

    /** It stays open, since the file may be written after it has lost its name, and get that back in a cut. */
    private @Nullable FileChannel bytes;

    Shadow(Inode inode, long id) {
        this.inode = inode;
        file = new DiskFile(
                id,
                inode.isDirectory
                        ? DiskFile.Kind.DIRECTORY
                        : inode.isLink ? DiskFile.Kind.LINK : DiskFile.Kind.REGULAR);
    }

    boolean isKept() {
        return attributes != null;
    }

    /** @param isOld whether the set-up made it, so that its bytes are on the disk */
    void keep(Path path, boolean isOld) throws IOException {
        if (file.kind() == DiskFile.Kind.REGULAR) {
            if (!Files.isRegularFile(path)) {
                throw new IOException(path.getFileName() + " is no regular file");
            }
            bytes = FileChannel.open(path);
        }
        attributes = Attributes.of(path, options());
        readTime(path);
        file.beganAs(new DiskFile.Start(
                attributes,
                modified,
                isOld ? read(path) : Contents.EMPTY,
                inode.isLink ? Files.readSymbolicLink(path).toString() : ""));
    }

    void keepNameless(Path descriptor) throws IOException {
        nameless = descriptor;
        if (reach(null) != null) {
            keep(descriptor, false);
        }
    }

    /** Returns a path to the file, if there is one. A file whose descriptor has moved is as good as outside the root. */
    @Nullable
    Path reach(@Nullable Path named) throws IOException {
        if (named != null || nameless == null) {
            nameless = null;
            return named;
        }
        if (!Files.isRegularFile(nameless) || (bytes != null && Files.size(nameless) != bytes.size())) {
            hasLeft = true;
            nameless = null;
        }
        return nameless;
    }

    private LinkOption[] options() {
        return inode.isLink ? new LinkOption[] {NOFOLLOW_LINKS} : new LinkOption[0];
    }

    /** Returns whether the modification time has changed. */
    boolean readTime(@Nullable Path path) throws IOException {
        FileTime before = modified;
        modified = path == null ? modified : Files.getLastModifiedTime(path, options());
        return !modified.equals(before);
    }

    /** Puts the access time back, since an actor may go by it. */
    Contents read(@Nullable Path path) throws IOException {
        if (bytes == null) {
            return contents;
        }
        Object accessed = path == null || nameless != null ? null : Files.getAttribute(path, "lastAccessTime");
        contents = contents.updatedFrom(bytes);
        if (path != null && accessed != null && !accessed.equals(Files.getAttribute(path, "lastAccessTime"))) {
            Files.setAttribute(path, "lastAccessTime", accessed);
            inode.fingerprint = Fingerprint.of(path);
        }
        return contents;
    }

    /** Is empty if a step has set nothing new. */
    Optional<Piece.Setting> setting(Path path, boolean setsTime) throws IOException {
        Attributes before = attributes;
        attributes = Attributes.of(path, options());
        return attributes.equals(before) && !setsTime
                ? Optional.empty()
                : Optional.of(new Piece.Setting(file, attributes, setsTime));
    }

    @Override
    public void close() {
        try {
            if (bytes != null) {
                bytes.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
