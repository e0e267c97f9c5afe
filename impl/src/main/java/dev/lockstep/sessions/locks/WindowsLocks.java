package dev.lockstep.sessions.locks;

import static dev.lockstep.sessions.locks.Kernel32.FILE_SHARE_DELETE;
import static dev.lockstep.sessions.locks.Kernel32.FILE_SHARE_READ;
import static dev.lockstep.sessions.locks.Kernel32.FILE_SHARE_WRITE;

import java.io.IOException;
import java.nio.file.Path;

/** {@code LockFileEx}, on the byte and with the share mode that each file's owner uses. */
record WindowsLocks(Kernel32 kernel) implements FileLocks {
    private static final int READ_WRITE = FILE_SHARE_READ | FILE_SHARE_WRITE;
    private static final long CONVERSATION_BYTE = 4294967295L;

    static FileLocks ofThisSystem() {
        return new WindowsLocks(new NativeKernel32());
    }

    @Override
    public LockFile open(Path path, LockKind kind) throws IOException {
        WindowsPath file = new WindowsPath(kernel, path);
        return switch (kind) {
            // Prune deletes the lease while it holds it.
            case LEASE -> ByteLock.open(file, READ_WRITE | FILE_SHARE_DELETE, 0);
            case WRITE -> ByteLock.open(file, READ_WRITE, 0);
            case CONVERSATION -> ByteLock.open(file, READ_WRITE | FILE_SHARE_DELETE, CONVERSATION_BYTE);
            case DIRECTORY -> DirectoryMutex.open(file);
        };
    }

    @Override
    public int capacity() {
        // A process may have 16 million handles, so only the kernel's memory matters.
        return 8192;
    }
}
