package dev.lockstep.sessions.locks;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import com.sun.jna.win32.StdCallLibrary;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The real calls, through JNA. Structures are arrays of their 32-bit words. */
final class NativeKernel32 implements Kernel32 {
    private static final int OPEN_EXISTING = 3;
    private static final int INFINITE = -1;
    private static final int WAIT_FAILED = -1;
    private static final int WAIT_TIMEOUT = 0x102;

    private interface Calls extends StdCallLibrary {
        Calls DLL = Native.load("kernel32", Calls.class);

        Pointer CreateFileW(
                WString name,
                int access,
                int share,
                @Nullable Pointer security,
                int disposition,
                int flags,
                @Nullable Pointer template);

        boolean GetFileInformationByHandle(Pointer file, int[] information);

        boolean LockFileEx(Pointer file, int flags, int reserved, int lengthLow, int lengthHigh, int[] overlapped);

        boolean UnlockFileEx(Pointer file, int reserved, int lengthLow, int lengthHigh, int[] overlapped);

        @Nullable
        Pointer CreateMutexW(@Nullable Pointer security, boolean owned, WString name);

        int WaitForSingleObject(Pointer object, int milliseconds);

        boolean ReleaseMutex(Pointer mutex);

        boolean CloseHandle(Pointer object);
    }

    @Override
    public long openFile(Path path, int access, int share, int flags) throws Failure {
        Pointer file = Calls.DLL.CreateFileW(longName(path), access, share, null, OPEN_EXISTING, flags, null);
        long handle = Pointer.nativeValue(file);
        // Only the low 32 bits of a handle count, and INVALID_HANDLE_VALUE is all ones.
        require((int) handle != -1);
        return handle;
    }

    /** The prefix lifts the limit of 260 characters, as java.nio does for the same path. */
    private static WString longName(Path path) {
        String name = path.toAbsolutePath().normalize().toString();
        return new WString(name.startsWith("\\\\") ? "\\\\?\\UNC" + name.substring(1) : "\\\\?\\" + name);
    }

    @Override
    public FileInformation fileInformation(long handle) throws Failure {
        // BY_HANDLE_FILE_INFORMATION: attributes, three times, volume, size, links, index.
        int[] words = new int[13];
        require(Calls.DLL.GetFileInformationByHandle(new Pointer(handle), words));
        long index = ((long) words[11] << 32) | Integer.toUnsignedLong(words[12]);
        return new FileInformation(new FileId(words[7], index), words[0]);
    }

    @Override
    public void lockByte(long handle, long offset, int flags) throws Failure {
        require(Calls.DLL.LockFileEx(new Pointer(handle), flags, 0, 1, 0, overlapped(offset)));
    }

    @Override
    public void unlockByte(long handle, long offset) {
        Calls.DLL.UnlockFileEx(new Pointer(handle), 0, 1, 0, overlapped(offset));
    }

    /** OVERLAPPED: two pointers, the offset, an event. The handle is synchronous, so nothing keeps the array. */
    private static int[] overlapped(long offset) {
        int pointer = Native.POINTER_SIZE / Integer.BYTES;
        int[] words = new int[3 * pointer + 2];
        words[2 * pointer] = (int) offset;
        words[2 * pointer + 1] = (int) (offset >>> 32);
        return words;
    }

    @Override
    public long createMutex(String name) throws Failure {
        long handle = Pointer.nativeValue(Calls.DLL.CreateMutexW(null, false, new WString(name)));
        require(handle != 0);
        return handle;
    }

    @Override
    public boolean acquireMutex(long handle, boolean wait) throws Failure {
        int result = Calls.DLL.WaitForSingleObject(new Pointer(handle), wait ? INFINITE : 0);
        require(result != WAIT_FAILED);
        // WAIT_ABANDONED, after the last owner was killed, hands the mutex over too.
        return result != WAIT_TIMEOUT;
    }

    @Override
    public void releaseMutex(long handle) {
        Calls.DLL.ReleaseMutex(new Pointer(handle));
    }

    @Override
    public void closeHandle(long handle) {
        Calls.DLL.CloseHandle(new Pointer(handle));
    }

    private static void require(boolean succeeded) throws Failure {
        if (!succeeded) {
            throw new Failure(Native.getLastError());
        }
    }
}
