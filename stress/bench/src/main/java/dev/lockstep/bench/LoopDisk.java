package dev.lockstep.bench;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.IntUnaryOperator;

/** A real file system on a loop device, whose power can be cut. It needs root. */
final class LoopDisk implements AutoCloseable {
    /** {@code EXT4_IOC_SHUTDOWN}, which is also {@code XFS_IOC_GOINGDOWN}. */
    private static final long SHUTDOWN = 0x8004587dL;

    private static final int DROP_EVERYTHING = 2;
    private static final int WRITE_AND_WAIT = 7;
    private static final Libc LIBC = Native.load("c", Libc.class);

    final Path mount;
    private final Shell shell;

    private interface Libc extends Library {
        int open(String path, int flags);

        int close(int descriptor);

        int ioctl(int descriptor, NativeLong request, int[] argument);

        int syncfs(int descriptor);

        int sync_file_range(int descriptor, long offset, long length, int flags);
    }

    LoopDisk(Shell shell, String type) throws IOException, InterruptedException {
        this.shell = shell;
        mount = Files.createDirectories(shell.scratch().resolve("mount"));
        // So small an ext4 would get blocks of 1 KiB.
        shell.time("rm -f disk && truncate -s 320M disk && mkfs." + type + " -q "
                + (type.equals("ext4") ? "-b 4096" : "") + " disk && mount -o loop disk mount");
    }

    void syncEverything() {
        call(mount, LIBC::syncfs);
    }

    /** Writes a file's data out, as the kernel would at some time, and leaves the journal alone. */
    void writeBack(Path file) {
        call(file, descriptor -> LIBC.sync_file_range(descriptor, 0, 0, WRITE_AND_WAIT));
    }

    /** As another program's sync does. A commit by the shutdown itself would not wait for data that is on its way. */
    void commitTheJournal() throws IOException {
        Files.writeString(
                mount.resolve("other"),
                "x",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND,
                StandardOpenOption.SYNC);
    }

    void cutAndRestart() throws IOException, InterruptedException {
        call(mount, descriptor -> LIBC.ioctl(descriptor, new NativeLong(SHUTDOWN), new int[] {DROP_EVERYTHING}));
        shell.time("umount mount && mount -o loop disk mount");
    }

    private static void call(Path path, IntUnaryOperator call) {
        int descriptor = LIBC.open(path.toString(), 0);
        int result = descriptor < 0 ? descriptor : call.applyAsInt(descriptor);
        int error = Native.getLastError();
        LIBC.close(descriptor);
        if (result < 0) {
            throw new IllegalStateException("A call on " + path + " failed with error " + error);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            shell.time("umount mount");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }
}
