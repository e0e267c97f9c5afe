package dev.lockstep.sessions.locks;

import com.sun.jna.Native;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** {@code flock(2)}. {@code FileChannel.lock} is {@code fcntl}, which Zero's locks would not see. */
final class Flock implements FileLocks {
    // These are the same on every supported system.
    private static final int O_RDONLY = 0;
    private static final int O_RDWR = 2;
    private static final int SEEK_CUR = 1;
    private static final int LOCK_SH = 1;
    private static final int LOCK_EX = 2;
    private static final int LOCK_NB = 4;
    private static final int LOCK_UN = 8;
    private static final int ENOENT = 2;
    private static final int EINTR = 4;
    private static final int ENXIO = 6;
    private static final int EBADF = 9;
    private static final int EACCES = 13;
    private static final int EISDIR = 21;

    @Override
    public LockFile open(Path path, LockKind kind) throws IOException {
        UnixConstants system = UnixConstants.ofThisPlatform();
        int access = kind == LockKind.DIRECTORY ? O_RDONLY : O_RDWR | system.noFollow();
        int descriptor = Libc.open(nativeName(path), access | system.nonBlocking() | system.closeOnExec());
        if (descriptor < 0) {
            int errno = Native.getLastError();
            throw errno == EISDIR || errno == ENXIO || errno == system.isLink() ? notAFile(path) : error(path, errno);
        }
        // Only a pipe cannot seek.
        if (kind != LockKind.DIRECTORY && Libc.lseek(descriptor, 0, SEEK_CUR) < 0) {
            Libc.close(descriptor);
            throw notAFile(path);
        }
        return new Descriptor(path, descriptor, system);
    }

    @Override
    public int capacity() {
        // Half of the limit stays free for the rest of the program.
        return Math.max(1, Libc.getdtablesize() / 2 - 16);
    }

    /** A path's text loses bytes that the locale cannot decode. Its URI keeps them. */
    private static byte[] nativeName(Path path) {
        String name = path.toString();
        if (!StandardCharsets.US_ASCII.newEncoder().canEncode(name)) {
            name = URLDecoder.decode(path.toUri().getRawPath().replace("+", "%2B"), StandardCharsets.ISO_8859_1);
        }
        return (name + '\0').getBytes(StandardCharsets.ISO_8859_1);
    }

    private static IOException notAFile(Path path) {
        return new LockUnavailableException(path.toString(), "not a regular file");
    }

    private static IOException error(Path path, int errno) {
        return switch (errno) {
            case ENOENT -> new NoSuchFileException(path.toString());
            case EACCES -> new AccessDeniedException(path.toString());
            default -> new FileSystemException(path.toString(), null, Libc.strerror(errno));
        };
    }

    private static final class Descriptor implements LockFile {
        private final Path path;
        private final UnixConstants system;
        private int descriptor;

        Descriptor(Path path, int descriptor, UnixConstants system) {
            this.path = path;
            this.descriptor = descriptor;
            this.system = system;
        }

        @Override
        public boolean tryLock(LockMode mode) throws IOException {
            return flock((mode == LockMode.SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB);
        }

        @Override
        public void lock() throws IOException {
            if (!flock(LOCK_EX)) {
                throw error(path, system.wouldBlock());
            }
        }

        private boolean flock(int operation) throws IOException {
            if (descriptor < 0) {
                throw new IllegalStateException(path + " is closed");
            }
            while (Libc.flock(descriptor, operation) != 0) {
                int errno = Native.getLastError();
                if (errno == system.wouldBlock()) {
                    return false;
                }
                // NFS answers EBADF for a directory, which cannot be opened for writing.
                if (errno == EBADF || system.noLockSupport().contains(errno)) {
                    throw new LockUnavailableException(path.toString(), Libc.strerror(errno));
                }
                if (errno != EINTR) {
                    throw error(path, errno);
                }
            }
            return true;
        }

        @Override
        public boolean isCurrent() throws IOException {
            Object opened = Inode.of(descriptor, path);
            try {
                return opened.equals(Files.getAttribute(path, "unix:ino", LinkOption.NOFOLLOW_LINKS));
            } catch (NoSuchFileException unlinked) {
                return false;
            }
        }

        @Override
        public void close() {
            if (descriptor >= 0) {
                // Closing is not enough: a child that another thread is starting shares the descriptor.
                Libc.flock(descriptor, LOCK_UN);
                Libc.close(descriptor);
                descriptor = -1;
            }
        }
    }
}
