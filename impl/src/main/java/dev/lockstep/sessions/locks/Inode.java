package dev.lockstep.sessions.locks;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Which file a descriptor has open. It asks {@code fstat}, since FreeBSD has no {@code /dev/fd/N} by default. */
final class Inode {
    /** Every supported system has {@code st_ino} in the second 64-bit word of {@code struct stat}. */
    private static final int INODE_WORD = 1;

    private static final int MORE_WORDS_THAN_ANY_STAT = 64;
    private static final @Nullable Function FSTAT = findFstat();

    private Inode() {}

    static long of(int descriptor, Path name) throws IOException {
        if (FSTAT == null) {
            return (Long) Files.getAttribute(Path.of("/proc/self/fd/" + descriptor), "unix:ino");
        }
        long[] stat = new long[MORE_WORDS_THAN_ANY_STAT];
        if (FSTAT.invokeInt(new Object[] {descriptor, stat}) != 0) {
            throw new FileSystemException(name.toString(), null, Libc.strerror(Native.getLastError()));
        }
        return stat[INODE_WORD];
    }

    private static @Nullable Function findFstat() {
        // On an Intel Mac the plain name is the old call, with 32-bit inodes.
        String name = Platform.isMac() && Platform.isIntel() ? "fstat$INODE64" : "fstat";
        try {
            return Function.getFunction(Platform.C_LIBRARY_NAME, name);
        } catch (UnsatisfiedLinkError glibcOlderThan233) {
            return null;
        }
    }
}
