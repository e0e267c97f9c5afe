package dev.lockstep.harness.internal.ptrace;

/** An immutable copy of a stopped task's registers, laid out as x86-64's {@code user_regs_struct}. */
final class Registers {
    static final int COUNT = 27;

    private static final int RAX = 10;
    private static final int ORIG_RAX = 15;
    private static final int RIP = 16;
    private static final int RSP = 19;
    private static final int[] ARGUMENTS = {14, 13, 12, 7, 9, 8};
    private static final int SYSCALL_INSTRUCTION_BYTES = 2;
    private static final int RED_ZONE_BYTES = 128;

    private final long[] values;

    Registers(long[] values) {
        this.values = values.clone();
    }

    long[] values() {
        return values.clone();
    }

    long number() {
        return values[ORIG_RAX];
    }

    long argument(int index) {
        return values[ARGUMENTS[index]];
    }

    /** An argument of C type {@code int}, whose upper half may hold anything. */
    int intArgument(int index) {
        return (int) argument(index);
    }

    long result() {
        return values[RAX];
    }

    /** The address of stack space that the program is not using. */
    long scratch(int bytes) {
        return (values[RSP] - RED_ZONE_BYTES - bytes) & -16L;
    }

    Registers withNumber(long number) {
        return with(ORIG_RAX, number);
    }

    Registers withArgument(int index, long value) {
        return with(ARGUMENTS[index], value);
    }

    Registers withResult(long result) {
        return with(RAX, result);
    }

    /** Registers that make the kernel skip the call and return this result. */
    Registers skipped(long result) {
        return withNumber(-1).withResult(result);
    }

    /** Registers that, set after a call, make the task issue this call when it resumes. */
    Registers rewound() {
        return with(RIP, values[RIP] - SYSCALL_INSTRUCTION_BYTES).withResult(number());
    }

    private Registers with(int index, long value) {
        var changed = new Registers(values);
        changed.values[index] = value;
        return changed;
    }
}
