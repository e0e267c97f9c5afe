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
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A small program of file operations, one step each, that notes all that it observes. */
record FileScript(List<Line> lines) implements Program<Void> {
    enum Verb {
        CREATE_NEW(Op.CREATE, Flag.EXCLUSIVE),
        OVERWRITE(Op.CREATE, Flag.TRUNCATE),
        OPEN(Op.OPEN),
        WRITE(Op.WRITE),
        READ(Op.READ),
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
        CLOSE_LOCK(Op.CLOSE);

        final Op op;
        final Flag[] flags;

        Verb(Op op, Flag... flags) {
            this.op = op;
            this.flags = flags;
        }
    }

    /** A line with no path works on what the last line with one opened. It is skipped if that failed. */
    record Line(Verb verb, String path, String other) implements Serializable {}

    /** Reads lines such as {@code OPEN file; READ; RENAME file new}. */
    static FileScript parse(String text) {
        return new FileScript(Stream.of(text.split("; "))
                .map(line -> (line + "  ").split(" ", -1))
                .map(words -> new Line(Verb.valueOf(words[0]), words[1], words[2]))
                .toList());
    }

    @Override
    public Void run(Context context) {
        var cursor = new Cursor(context.root(), context::flock);
        for (Line line : lines) {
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
                case MKDIR -> Files.createDirectory(path);
                case DELETE -> Files.delete(path);
                case RENAME -> Files.move(path, root.resolve(line.other()), StandardCopyOption.ATOMIC_MOVE);
                case LINK -> Files.createLink(root.resolve(line.other()), path);
                case SYMLINK -> Files.createSymbolicLink(path, Path.of(line.other()));
                case CHMOD -> Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx---r--"));
                case CLOSE_LOCK -> last.close();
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
