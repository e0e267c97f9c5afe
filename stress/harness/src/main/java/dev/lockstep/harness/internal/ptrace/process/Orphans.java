package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;

/**
 * A process that is killed with its parent stays a zombie until init reaps it, which a container's first process may
 * never do. A JVM that has no other children can take that job over.
 */
public final class Orphans {
    private static final int SET_CHILD_SUBREAPER = 36;
    private static final int ANY_CHILD_WITHOUT_WAITING = 0x40000000 | 1;
    private static final int ENDED_BUT_LEAVE_IT = 4 | 0x1000000;
    private static final int SIGNAL_INFO_BYTES = 128;
    private static final int PID_AT = 16;

    private static volatile boolean allowed;
    private static volatile boolean adopting;

    private Orphans() {}

    /** Says that every child of this JVM is the driver's. Without it, the other methods do nothing. */
    public static void allow() {
        allowed = true;
    }

    /** Makes this JVM the parent of its descendants' orphans. */
    public static void adopt() {
        adopting = allowed && Libc.call(Syscall.PRCTL, SET_CHILD_SUBREAPER, 1, 0) == 0;
    }

    /** Reaps the children that have ended, up to the first that some tree still traces. */
    public static void reap() {
        if (!adopting) {
            return;
        }
        try (var info = new Memory(SIGNAL_INFO_BYTES);
                var files = new RawFiles()) {
            boolean more = true;
            while (more) {
                info.clear();
                Libc.call(
                        Syscall.WAITID,
                        0,
                        0,
                        Pointer.nativeValue(info),
                        ANY_CHILD_WITHOUT_WAITING | ENDED_BUT_LEAVE_IT,
                        0);
                int pid = info.getInt(PID_AT);
                more = pid > 0
                        && files.read("/proc/" + pid + "/status").contains("TracerPid:\t0\n")
                        && Libc.call(Syscall.WAIT4, pid, 0, ANY_CHILD_WITHOUT_WAITING) > 0;
            }
        }
    }
}
