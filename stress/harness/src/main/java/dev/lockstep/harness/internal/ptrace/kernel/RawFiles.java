package dev.lockstep.harness.internal.ptrace.kernel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks at files by <em>raw</em> names, which hold one byte in each char. A {@code Path} cannot name every file that
 * an actor can. One thread uses an instance.
 */
public final class RawFiles implements AutoCloseable {
    public static final int CURRENT_DIRECTORY = -100;

    private static final int PAGE = 4096;
    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
    private static final int NO_ACCESS_TIME = 0x40000;
    private static final int ONLY_THE_PLACE = 0x200000;

    private static final int NO_FOLLOWING = 0x100;
    private static final int BASIC_AND_BIRTH = 0xfff;
    private static final int STATX_BYTES = 256;
    private static final long TMPFS = 0x01021994;

    private static final int MOST_KEPT_OPEN = 48;

    private final Map<String, Long> keptOpen = new HashMap<>();
    private final Memory name = new Memory(PAGE + 1);
    private final Memory buffer = new Memory(PAGE);

    /** What {@code stat} says of a file. */
    public record Status(long device, long inode, long links, int mode, long size, long changed) {
        public boolean isPipe() {
            return mode >> 12 == 1;
        }

        public boolean isDirectory() {
            return mode >> 12 == 4;
        }

        public boolean isLink() {
            return mode >> 12 == 10;
        }

        public boolean isRegular() {
            return mode >> 12 == 8;
        }

        public boolean isExecutableFile() {
            return isRegular() && (mode & 0111) != 0;
        }

        public String identity() {
            return device + ":" + inode;
        }
    }

    public static String raw(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    public static String text(String raw) {
        return new String(raw.getBytes(ISO_8859_1), UTF_8);
    }

    @Nullable
    public Status stat(String path) {
        return status(Syscall.STAT, path);
    }

    @Nullable
    public Status lstat(String path) {
        return status(Syscall.LSTAT, path);
    }

    @Nullable
    public String readLink(String path) {
        long length = Libc.call(Syscall.READLINK, address(path), Pointer.nativeValue(buffer), PAGE);
        return length < 0 ? null : filled(length);
    }

    /** The name with every link in it followed, or null if it leads nowhere. */
    @Nullable
    public String realPath(String path) {
        long descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC | ONLY_THE_PLACE, 0);
        if (descriptor < 0) {
            return null;
        }
        String real = readLink("/proc/self/fd/" + descriptor);
        Libc.close(descriptor);
        return real;
    }

    /** The whole of a small file, or nothing if it has gone, as files under /proc do. */
    public String read(String path) {
        long descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC, 0);
        if (descriptor < 0) {
            return "";
        }
        var content = new StringBuilder();
        long length;
        while ((length = Libc.call(Syscall.READ, descriptor, Pointer.nativeValue(buffer), PAGE)) > 0) {
            content.append(filled(length));
        }
        Libc.close(descriptor);
        return content.toString();
    }

    /** The first page of a file under /proc that is read often, and so is kept open. */
    public String reread(String path) {
        Long kept = keptOpen.get(path);
        long length = kept == null ? -1 : Libc.call(Syscall.PREAD, kept, Pointer.nativeValue(buffer), PAGE, 0, 0);
        if (length >= 0) {
            return filled(length);
        }
        if (kept != null || keptOpen.size() >= MOST_KEPT_OPEN) {
            closeKept();
        }
        long descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC, 0);
        if (descriptor < 0) {
            return "";
        }
        keptOpen.put(path, descriptor);
        return filled(Math.max(0, Libc.call(Syscall.READ, descriptor, Pointer.nativeValue(buffer), PAGE)));
    }

    private void closeKept() {
        keptOpen.values().forEach(Libc::close);
        keptOpen.clear();
    }

    /** The first page of an executable file, or nothing. It leaves the access time alone where this user may. */
    public String head(String path) {
        Status status = stat(path);
        if (status == null || !status.isExecutableFile()) {
            return "";
        }
        long descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC | NO_ACCESS_TIME, 0);
        if (Errno.EPERM.is(descriptor)) {
            descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC, 0);
        }
        if (descriptor < 0) {
            return "";
        }
        long length = Libc.call(Syscall.READ, descriptor, Pointer.nativeValue(buffer), PAGE);
        Libc.close(descriptor);
        return filled(Math.max(0, length));
    }

    /** The kernel's {@code struct statx} for a name that is not followed. */
    public @Nullable ByteBuffer statx(String path) {
        long result = Libc.call(
                Syscall.STATX,
                CURRENT_DIRECTORY,
                address(path),
                NO_FOLLOWING,
                BASIC_AND_BIRTH,
                Pointer.nativeValue(buffer));
        return result < 0
                ? null
                : ByteBuffer.wrap(buffer.getByteArray(0, STATX_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    }

    public boolean isOnTmpfs(String path) {
        return Libc.call(Syscall.STATFS, address(path), Pointer.nativeValue(buffer), 0) == 0
                && buffer.getLong(0) == TMPFS;
    }

    public boolean hasExtendedAttributes(String path) {
        return Libc.call(Syscall.LLISTXATTR, address(path), 0, 0) > 0;
    }

    /** Reads pages until it has so many bytes. Returns false if that cannot leave the access time alone. */
    public boolean readUnseen(String path, long most, Consumer<byte[]> pieces) {
        long descriptor = Libc.call(Syscall.OPEN, address(path), READ_ONLY_CLOSE_ON_EXEC | NO_ACCESS_TIME, 0);
        if (descriptor < 0) {
            return false;
        }
        long length = 0;
        for (long left = most;
                left > 0 && (length = Libc.call(Syscall.READ, descriptor, Pointer.nativeValue(buffer), PAGE)) > 0;
                left -= length) {
            pieces.accept(buffer.getByteArray(0, (int) length));
        }
        Libc.close(descriptor);
        return length >= 0;
    }

    public static List<Integer> descriptorsOf(int tid) {
        String[] names = new File("/proc/" + tid + "/fd").list();
        return names == null
                ? List.of()
                : Arrays.stream(names).map(Integer::valueOf).sorted().toList();
    }

    private @Nullable Status status(Syscall call, String path) {
        if (Libc.call(call, address(path), Pointer.nativeValue(buffer), 0) < 0) {
            return null;
        }
        return new Status(
                buffer.getLong(0),
                buffer.getLong(8),
                buffer.getLong(16),
                buffer.getInt(24),
                buffer.getLong(48),
                TimeUnit.SECONDS.toNanos(buffer.getLong(104)) + buffer.getLong(112));
    }

    private String filled(long length) {
        return new String(buffer.getByteArray(0, (int) length), ISO_8859_1);
    }

    // A name cut at a page is still too long for the kernel, which refuses it.
    private long address(String path) {
        int length = Math.min(path.length(), PAGE);
        name.write(0, path.getBytes(ISO_8859_1), 0, length);
        name.setByte(length, (byte) 0);
        return Pointer.nativeValue(name);
    }

    @Override
    public void close() {
        closeKept();
        name.close();
        buffer.close();
    }
}
