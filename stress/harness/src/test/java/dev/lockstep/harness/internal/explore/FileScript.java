package dev.lockstep.harness.internal.explore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.harness.Context;
import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.SteppedLock;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A small program of file operations, one step each, that notes all that it observes. */
record FileScript(List<Line> lines) implements Program<Void> {
    /** Beside the root. It holds the name that a script writes as "?". */
    static final String NAME_FILE = "name";

    enum Verb {
        CREATE_NEW(Op.CREATE, Flag.EXCLUSIVE),
        OVERWRITE(Op.CREATE, Flag.TRUNCATE),
        OPEN(Op.OPEN),
        WRITE(Op.WRITE),
        READ(Op.READ),
        /** These work on two bytes, at the offset in their name. */
        WRITE_AT_0(Op.WRITE),
        WRITE_AT_4(Op.WRITE),
        READ_AT_2(Op.READ),
        SEEK_1_AND_WRITE(Op.WRITE),
        MKDIR(Op.MKDIR),
        DELETE(Op.DELETE),
        RENAME(Op.RENAME),
        LINK(Op.LINK),
        SYMLINK(Op.SYMLINK),
        LIST(Op.LIST),
        STAT(Op.STAT),
        LSTAT(Op.STAT, Flag.NOFOLLOW),
        CHMOD(Op.SETATTR),
        OPEN_LOCK(Op.OPEN),
        TRY_SHARED(Op.LOCK_SHARED),
        TRY_EXCLUSIVE(Op.LOCK_EXCLUSIVE),
        LOCK_SHARED(Op.LOCK_SHARED, Flag.BLOCKING),
        LOCK_EXCLUSIVE(Op.LOCK_EXCLUSIVE, Flag.BLOCKING),
        CLOSE_LOCK(Op.CLOSE),
        /** Observes whether the time is later than the last that this actor looked at. */
        WRITTEN_AT(Op.STAT),
        READ_AT(Op.STAT),
        OPEN_BOTH(Op.OPEN),
        TRY_RANGE(Op.LOCK_EXCLUSIVE),
        SHARE_RANGE(Op.LOCK_SHARED),
        LOCK_RANGE(Op.LOCK_EXCLUSIVE),
        UNLOCK_RANGE(Op.UNLOCK),
        CLOSE_FILE(Op.CLOSE);

        final Op op;
        final Flag[] flags;

        Verb(Op op, Flag... flags) {
            this.op = op;
            this.flags = flags;
        }
    }

    /** A line with no path works on what the last line with one opened. It is skipped if that failed. */
    record Line(Verb verb, String path, String other) implements Serializable {
        @Override
        public String toString() {
            return (verb + " " + path + " " + other).strip();
        }
    }

    List<Line> linesFor(Path root) throws IOException {
        String name = Files.readString(Path.of(root.toString()).resolveSibling(NAME_FILE));
        return lines.stream()
                .map(line -> new Line(
                        line.verb(),
                        line.path().replace("?", name),
                        line.other().replace("?", name)))
                .toList();
    }

    /** Reads lines such as {@code OPEN file; READ; RENAME file new}. */
    static FileScript parse(String text) {
        return new FileScript(Stream.of(text.split("; "))
                .map(line -> (line + "  ").split(" ", -1))
                .map(words -> new Line(Verb.valueOf(words[0]), words[1], words[2]))
                .toList());
    }

    @Override
    public Void run(Context context) throws IOException {
        var cursor = new Cursor(context.root(), context::flock);
        for (Line line : linesFor(context.root())) {
            if (cursor.canRun(line)) {
                context.note(cursor.observe(line));
            }
        }
        return null;
    }

    static final class Cursor {
        final List<Closeable> opened = new ArrayList<>();
        private final Path root;
        private final LockHandle.Opener locks;
        private boolean openFailed;
        private FileTime lastTime;
        private FileLock range;

        Cursor(Path root, LockHandle.Opener locks) {
            this.root = root;
            this.locks = locks;
        }

        boolean canRun(Line line) {
            return !line.path().isEmpty() || !openFailed;
        }

        String observe(Line line) {
            int before = opened.size();
            try {
                return String.valueOf(perform(line, root.resolve(line.path())));
            } catch (IOException e) {
                return "failed: " + e.getClass().getSimpleName();
            } finally {
                openFailed = line.path().isEmpty() ? openFailed : opened.size() == before;
            }
        }

        private Object perform(Line line, Path path) throws IOException {
            Closeable last = opened.isEmpty() ? null : opened.get(opened.size() - 1);
            switch (line.verb()) {
                case CREATE_NEW ->
                    opened.add(FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW));
                case OVERWRITE ->
                    opened.add(FileChannel.open(
                            path,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.CREATE,
                            StandardOpenOption.TRUNCATE_EXISTING));
                case OPEN -> opened.add(FileChannel.open(path));
                case OPEN_LOCK -> opened.add(locks.open(path));
                case WRITE -> ((FileChannel) last).write(UTF_8.encode("text"));
                case WRITE_AT_0 -> ((FileChannel) last).write(UTF_8.encode("aa"), 0);
                case WRITE_AT_4 -> ((FileChannel) last).write(UTF_8.encode("bb"), 4);
                case SEEK_1_AND_WRITE -> ((FileChannel) last).position(1).write(UTF_8.encode("cc"));
                case READ_AT_2 -> {
                    ByteBuffer bytes = ByteBuffer.allocate(2);
                    ((FileChannel) last).read(bytes, 2);
                    return UTF_8.decode(bytes.flip());
                }
                case MKDIR -> Files.createDirectory(path);
                case DELETE -> Files.delete(path);
                case RENAME -> Files.move(path, root.resolve(line.other()), StandardCopyOption.ATOMIC_MOVE);
                case LINK -> Files.createLink(root.resolve(line.other()), path);
                case SYMLINK -> Files.createSymbolicLink(path, Path.of(line.other()));
                case CHMOD -> Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx---r--"));
                case CLOSE_LOCK, CLOSE_FILE -> last.close();
                case OPEN_BOTH -> opened.add(FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE));
                case LOCK_RANGE -> range = ((FileChannel) last).lock(0, 1, false);
                case UNLOCK_RANGE -> range.release();
                case TRY_RANGE, SHARE_RANGE -> {
                    return ((FileChannel) last).tryLock(0, 2, line.verb() == Verb.SHARE_RANGE) != null;
                }
                case WRITTEN_AT, READ_AT -> {
                    BasicFileAttributes times = Files.readAttributes(path, BasicFileAttributes.class);
                    FileTime before = lastTime;
                    lastTime = line.verb() == Verb.READ_AT ? times.lastAccessTime() : times.lastModifiedTime();
                    return before == null ? 0 : Integer.signum(lastTime.compareTo(before));
                }
                default -> {
                    return look(line, path, last);
                }
            }
            return "ok";
        }

        private static Object look(Line line, Path path, Closeable last) throws IOException {
            LockHandle.Mode mode =
                    line.verb().op == Op.LOCK_SHARED ? LockHandle.Mode.SHARED : LockHandle.Mode.EXCLUSIVE;
            if (line.verb().op == Op.STAT) {
                LinkOption[] links = line.verb() == Verb.LSTAT ? new LinkOption[] {NOFOLLOW_LINKS} : new LinkOption[0];
                return new TreeMap<>(Files.readAttributes(path, "unix:size,nlink,mode", links));
            } else if (line.verb() == Verb.LIST) {
                try (Stream<Path> entries = Files.list(path)) {
                    return entries.map(Path::getFileName).sorted().toList();
                }
            } else if (line.verb() == Verb.READ) {
                ByteBuffer bytes = ByteBuffer.allocate(16);
                ((FileChannel) last).read(bytes, 0);
                return UTF_8.decode(bytes.flip());
            } else if (line.verb().flags.length > 0 && last instanceof SteppedLock lock) {
                lock.lock(mode);
                return true;
            }
            return ((LockHandle) last).tryLock(mode);
        }
    }
}
