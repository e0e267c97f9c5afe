package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** What the kernel leaves on the stack of a program that has just been started. */
public final class StartingStack {
    private static final long AT_IGNORE = 1;
    private static final long AT_RANDOM = 25;
    private static final long AT_SYSINFO_EHDR = 33;
    private static final int RANDOM_BYTES = 16;
    private static final int WORDS_AT_ONCE = 256;

    private final Task task;
    private ByteBuffer words = ByteBuffer.allocate(0);
    private long address;

    private StartingStack(Task task, long address) {
        this.task = task;
        this.address = address;
    }

    /** Makes the program read clocks by system calls, and replaces its random bytes. */
    public static void tame(Task task, SplittableRandom random) {
        Registers registers = task.registers();
        if (registers == null) {
            return;
        }
        // The count of arguments, then they and the environment, each up to a null.
        var stack = new StartingStack(task, registers.stackPointer() + Long.BYTES);
        for (int nulls = 0; nulls < 2; ) {
            nulls += stack.next() == 0 ? 1 : 0;
        }
        long vdsoEntry = 0;
        for (long type = stack.next(); type != 0; type = stack.next()) {
            long value = stack.next();
            if (type == AT_SYSINFO_EHDR) {
                vdsoEntry = stack.address - 2 * Long.BYTES;
            } else if (type == AT_RANDOM) {
                byte[] bytes = new byte[RANDOM_BYTES];
                random.nextBytes(bytes);
                task.write(value, bytes);
            }
        }
        // The entry that ends the vector has a value which nobody reads.
        task.lineage.vdso =
                vdsoEntry == 0 ? null : Vdso.rewrite(task, task.peek(vdsoEntry + Long.BYTES), stack.address);
        if (vdsoEntry != 0 && task.lineage.vdso == null) {
            task.poke(vdsoEntry, AT_IGNORE);
        }
    }

    private long next() {
        if (!words.hasRemaining()) {
            words = task.read(address, WORDS_AT_ONCE * Long.BYTES);
        }
        address += Long.BYTES;
        return words.getLong();
    }
}
