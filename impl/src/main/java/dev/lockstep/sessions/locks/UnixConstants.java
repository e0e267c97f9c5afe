package dev.lockstep.sessions.locks;

import com.sun.jna.Platform;
import java.io.IOException;
import java.util.Set;

/** The open flags and errno values that differ between systems, from each system's headers. */
record UnixConstants(
        int nonBlocking, int noFollow, int closeOnExec, int wouldBlock, int isLink, Set<Integer> noLockSupport) {

    static UnixConstants ofThisPlatform() throws IOException {
        if (Platform.isMac()) {
            // ENOTSUP, ENOLCK, ENOSYS, EOPNOTSUPP
            return new UnixConstants(0x4, 0x100, 0x1000000, 35, 62, Set.of(45, 77, 78, 102));
        }
        if (Platform.isFreeBSD()) {
            // O_NOFOLLOW answers EMLINK here. EOPNOTSUPP, ENOLCK, ENOSYS
            return new UnixConstants(0x4, 0x100, 0x100000, 35, 31, Set.of(45, 77, 78));
        }
        if (Platform.isLinux() && Platform.is64Bit() && !Platform.isMIPS() && !Platform.isSPARC()) {
            int noFollow = Platform.isARM() || Platform.isPPC() ? 0x8000 : 0x20000;
            // ENOLCK, ENOSYS, EOPNOTSUPP
            return new UnixConstants(0x800, noFollow, 0x80000, 11, 40, Set.of(37, 38, 95));
        }
        throw new IOException(
                "file locks are not implemented for " + System.getProperty("os.name") + " on " + Platform.ARCH);
    }
}
