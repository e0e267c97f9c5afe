package dev.lockstep.harness.internal.worker;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import dev.lockstep.harness.LockHandle;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A file opened for {@code flock(2)}, which Java does not offer. */
public final class Flock implements LockHandle {
    private static final int READ_ONLY_CLOSE_ON_EXEC = Platform.isMac() ? 0x1000000 : 0x80000;
    private static final int WOULD_BLOCK = Platform.isMac() ? 35 : 11;
    private static final int SHARED_NOW = 1 | 4;
    private static final int EXCLUSIVE_NOW = 2 | 4;

    static {
        Native.register(Flock.class, Platform.C_LIBRARY_NAME);
    }

    private final Path path;
    private final Object identity;
    private int descriptor;

    private Flock(Path path, Object identity, int descriptor) {
        this.path = path;
        this.identity = identity;
        this.descriptor = descriptor;
    }

    private static native int open(String path, int flags) throws LastErrorException;

    /** No other actor moves during a step, so the path names the same file for both calls here. */
    public static Flock open(Path path) throws IOException {
        Object identity = identityOf(path);
        try {
            return new Flock(path, identity, open(path.toString(), READ_ONLY_CLOSE_ON_EXEC));
        } catch (LastErrorException e) {
            throw new FileSystemException(path.toString(), null, e.getMessage());
        }
    }

    private static Object identityOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    private static native int flock(int descriptor, int operation);

    @Override
    public boolean tryLock(Mode mode) throws IOException {
        if (flock(descriptor, mode == Mode.SHARED ? SHARED_NOW : EXCLUSIVE_NOW) == 0) {
            return true;
        }
        int errno = Native.getLastError();
        if (errno != WOULD_BLOCK) {
            throw new FileSystemException(path.toString(), null, "flock failed with errno " + errno);
        }
        return false;
    }

    @Override
    public boolean isCurrent() throws IOException {
        try {
            return identity.equals(identityOf(path));
        } catch (NoSuchFileException gone) {
            return false;
        }
    }

    private static native int close(int descriptor);

    @Override
    public void close() {
        close(descriptor);
        descriptor = -1;
    }
}
