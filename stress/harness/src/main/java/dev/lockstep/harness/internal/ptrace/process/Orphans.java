package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;

/**
 * A process that is killed with its parent stays a zombie until init reaps it, which a container's first process may
 * never do. A JVM that has no other children can take that job over.
 */
public final class Orphans {
    private static final int SET_CHILD_SUBREAPER = 36;
    private static final int ANY_CHILD_WITHOUT_WAITING = 0x40000000 | 1;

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

    /** Reaps every child that has ended. No tree may be running, or this would take its events. */
    public static void reap() {
        boolean more = adopting;
        while (more) {
            more = Libc.call(Syscall.WAIT4, -1, 0, ANY_CHILD_WITHOUT_WAITING) > 0;
        }
    }
}
