package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Keeps a tracer and its tree on one processor. They take turns anyway, and a turn costs half as much if no other
 * processor has to be woken for it. Programs are still told of all, since they choose how many threads to start by that.
 */
public final class Processors {
    private static final int MASK_BYTES = 128;
    private static final byte[] ALL = allowed();

    /** Those on which a schedule runs. */
    private static final BitSet CLAIMED = new BitSet();

    private Processors() {}

    /** Closing it lets the thread run anywhere again. */
    public interface Claim extends AutoCloseable {
        @Override
        void close();
    }

    private static byte[] allowed() {
        try (var mask = new Memory(MASK_BYTES)) {
            mask.clear();
            Libc.call(Syscall.SCHED_GETAFFINITY, ProcessHandle.current().pid(), MASK_BYTES, Pointer.nativeValue(mask));
            return mask.getByteArray(0, MASK_BYTES);
        }
    }

    /** Binds this thread, and so all that it starts, to the processor on which it runs. A refusal only costs time. */
    static void stayHere() {
        bind(0, only(current()));
    }

    /** Binds this thread to a processor that no other job of this JVM has, if there is one. */
    public static Claim claim() {
        int processor;
        synchronized (CLAIMED) {
            BitSet free = BitSet.valueOf(ALL);
            free.andNot(CLAIMED);
            if (free.isEmpty()) {
                return () -> {};
            }
            int here = current();
            processor = free.get(here) ? here : free.nextSetBit(0);
            CLAIMED.set(processor);
        }
        bind(0, only(processor));
        return () -> {
            bind(0, ALL);
            synchronized (CLAIMED) {
                CLAIMED.clear(processor);
            }
        };
    }

    private static int current() {
        try (var number = new Memory(Integer.BYTES)) {
            number.clear();
            Libc.call(Syscall.GETCPU, Pointer.nativeValue(number), 0, 0);
            return number.getInt(0);
        }
    }

    private static byte[] only(int processor) {
        var mask = new BitSet();
        mask.set(processor);
        return Arrays.copyOf(mask.toByteArray(), MASK_BYTES);
    }

    private static void bind(int thread, byte[] processors) {
        try (var mask = new Memory(MASK_BYTES)) {
            mask.write(0, processors, 0, MASK_BYTES);
            Libc.call(Syscall.SCHED_SETAFFINITY, thread, MASK_BYTES, Pointer.nativeValue(mask));
        }
    }

    /** Lets a thread that takes no turns, such as a compiler's, run beside them. */
    public static void release(Task task) {
        bind(task.tid, ALL);
    }

    /** Puts all processors into the answer of {@code sched_getaffinity}, which has so many bytes. */
    public static void tell(Task task, long address, long bytes) {
        if (bytes > 0 && bytes <= MASK_BYTES) {
            task.write(address, Arrays.copyOf(ALL, (int) bytes));
        }
    }
}
