package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.Arrays;

/**
 * Keeps a tracer and its tree on one processor. They take turns anyway, and a turn costs half as much if no other
 * processor has to be woken for it. Programs are still told of all, since they choose how many threads to start by that.
 */
public final class Processors {
    private static final int MASK_BYTES = 128;
    private static final byte[] ALL = allowed();

    private Processors() {}

    private static byte[] allowed() {
        try (var mask = new Memory(MASK_BYTES)) {
            mask.clear();
            Libc.call(Syscall.SCHED_GETAFFINITY, ProcessHandle.current().pid(), MASK_BYTES, Pointer.nativeValue(mask));
            return mask.getByteArray(0, MASK_BYTES);
        }
    }

    /** Binds this thread, and so all that it starts, to the processor on which it runs. A refusal only costs time. */
    static void stayHere() {
        try (var mask = new Memory(MASK_BYTES)) {
            Libc.call(Syscall.GETCPU, Pointer.nativeValue(mask), 0, 0);
            int processor = mask.getInt(0);
            if (processor < MASK_BYTES * Byte.SIZE) {
                mask.clear();
                mask.setByte(processor / Byte.SIZE, (byte) (1 << processor % Byte.SIZE));
                Libc.call(Syscall.SCHED_SETAFFINITY, 0, MASK_BYTES, Pointer.nativeValue(mask));
            }
        }
    }

    /** Lets a thread that takes no turns, such as a compiler's, run beside them. */
    public static void release(Task task) {
        try (var mask = new Memory(MASK_BYTES)) {
            mask.write(0, ALL, 0, MASK_BYTES);
            Libc.call(Syscall.SCHED_SETAFFINITY, task.tid, MASK_BYTES, Pointer.nativeValue(mask));
        }
    }

    /** Puts all processors into the answer of {@code sched_getaffinity}, which has so many bytes. */
    public static void tell(Task task, long address, long bytes) {
        if (bytes > 0 && bytes <= MASK_BYTES) {
            task.write(address, Arrays.copyOf(ALL, (int) bytes));
        }
    }
}
