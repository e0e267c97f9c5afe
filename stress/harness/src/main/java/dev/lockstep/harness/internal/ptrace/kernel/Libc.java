package dev.lockstep.harness.internal.ptrace.kernel;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The C library. Everything but spawning goes through {@code syscall}, which no libc version changes. */
public final class Libc {
    static {
        Native.register(Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    /** Makes a system call, again if a signal interrupts it. Like the kernel, returns minus the error number. */
    public static long call(Syscall call, long a, long b, long c, long d, long e) {
        while (true) {
            long result = syscall(call.number, a, b, c, d, e, 0);
            if (result != -1) {
                return result;
            }
            int errno = Native.getLastError();
            if (errno != Errno.EINTR.number) {
                return -errno;
            }
        }
    }

    public static long call(Syscall call, long a, long b, long c) {
        return call(call, a, b, c, 0, 0);
    }

    public static void close(long descriptor) {
        call(Syscall.CLOSE, descriptor, 0, 0);
    }

    private static native long syscall(long number, long a, long b, long c, long d, long e, long f);

    public static native int posix_spawn(
            int[] pid, String path, Pointer actions, Pointer attributes, Pointer argv, @Nullable Pointer envp);

    public static native int posix_spawn_file_actions_init(Pointer actions);

    public static native int posix_spawn_file_actions_adddup2(Pointer actions, int from, int to);

    public static native int posix_spawn_file_actions_destroy(Pointer actions);

    public static native int posix_spawnattr_init(Pointer attributes);

    public static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    public static native int posix_spawnattr_setsigmask(Pointer attributes, Pointer signals);

    public static native int posix_spawnattr_setsigdefault(Pointer attributes, Pointer signals);

    public static native int posix_spawnattr_destroy(Pointer attributes);

    public static native int sigemptyset(Pointer signals);

    public static native int sigfillset(Pointer signals);
}
