package dev.lockstep.sessions.locks;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/** The C library's calls. Direct mapping costs a tenth of a proxy's call, and prune makes millions. */
final class Libc {
    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    // Without O_CREAT there is no variadic argument, which macOS on Arm would pass differently.
    static native int open(byte[] path, int flags);

    static native int flock(int descriptor, int operation);

    static native long lseek(int descriptor, long offset, int whence);

    static native int close(int descriptor);

    static native int getdtablesize();

    static native String strerror(int errno);
}
