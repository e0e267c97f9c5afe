package dev.lockstep.sessions.locks;

import java.nio.file.Path;

/** The few kernel32 calls that the Windows locks make. A call that fails throws its error code. */
interface Kernel32 {
    int GENERIC_READ_WRITE = 0xC0000000;
    int NO_ACCESS = 0;

    int FILE_SHARE_READ = 1;
    int FILE_SHARE_WRITE = 2;
    int FILE_SHARE_DELETE = 4;

    int FILE_FLAG_OPEN_REPARSE_POINT = 0x00200000;
    int FILE_FLAG_BACKUP_SEMANTICS = 0x02000000;

    int FILE_ATTRIBUTE_DIRECTORY = 0x10;
    int FILE_ATTRIBUTE_REPARSE_POINT = 0x400;

    int LOCKFILE_FAIL_IMMEDIATELY = 1;
    int LOCKFILE_EXCLUSIVE_LOCK = 2;

    int ERROR_INVALID_FUNCTION = 1;
    int ERROR_FILE_NOT_FOUND = 2;
    int ERROR_PATH_NOT_FOUND = 3;
    int ERROR_ACCESS_DENIED = 5;
    int ERROR_SHARING_VIOLATION = 32;
    int ERROR_LOCK_VIOLATION = 33;
    int ERROR_NOT_SUPPORTED = 50;

    /** What {@code GetLastError} said. */
    final class Failure extends Exception {
        final int code;

        Failure(int code) {
            super("Windows error " + code);
            this.code = code;
        }
    }

    /** The volume's serial number and the file's index on it, which together name one file. */
    record FileId(int volume, long index) {}

    record FileInformation(FileId id, int attributes) {}

    /** {@code CreateFileW} with {@code OPEN_EXISTING}. Child processes do not inherit the handle. */
    long openFile(Path path, int access, int share, int flags) throws Failure;

    FileInformation fileInformation(long handle) throws Failure;

    /** {@code LockFileEx} on one byte. */
    void lockByte(long handle, long offset, int flags) throws Failure;

    /** {@code UnlockFileEx} on one byte. */
    void unlockByte(long handle, long offset);

    /** Creates the mutex or opens it, without owning it. */
    long createMutex(String name) throws Failure;

    /** {@code WaitForSingleObject}, for ever or not at all. Returns whether this thread now owns the mutex. */
    boolean acquireMutex(long handle, boolean wait) throws Failure;

    void releaseMutex(long handle);

    void closeHandle(long handle);
}
