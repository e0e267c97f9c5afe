package dev.lockstep.harness.internal.ptrace.kernel;

import java.util.Arrays;

/** An immutable copy of a stopped task's registers, laid out as x86-64's {@code user_regs_struct}. */
public final class Registers {
    public static final int COUNT = 27;

    private static final int RAX = 10;
    private static final int RCX = 11;
    private static final int ORIG_RAX = 15;
    private static final int RIP = 16;
    private static final int CS = 17;
    private static final int RSP = 19;
    private static final int CODE_OF_64_BITS = 0x33;

    private static final int[] ARGUMENTS = {14, 13, 12, 7, 9, 8};
    private static final int SYSCALL_INSTRUCTION_BYTES = 2;
    private static final int RED_ZONE_BYTES = 128;

    private final long[] values;

    public Registers(long[] values) {
        this.values = values.clone();
    }

    public long[] values() {
        return values.clone();
    }

    public long number() {
        return values[ORIG_RAX];
    }

    public long argument(int index) {
        return values[ARGUMENTS[index]];
    }

    /** An argument of C type {@code int}, whose upper half may hold anything. */
    public int intArgument(int index) {
        return (int) argument(index);
    }

    public long stackPointer() {
        return values[RSP];
    }

    public boolean isSameAs(Registers other) {
        return Arrays.equals(values, other.values);
    }

    /** Whether this is the same call from the same place, as after a signal. */
    public boolean repeats(Registers other) {
        for (int index : ARGUMENTS) {
            if (values[index] != other.values[index]) {
                return false;
            }
        }
        return values[RIP] == other.values[RIP] && values[RSP] == other.values[RSP] && number() == other.number();
    }

    /** Whether the call is surely a 64-bit one. Only that instruction leaves its return address in {@code rcx}. */
    public boolean isAfterSyscallInstruction() {
        return values[RCX] == values[RIP] && values[CS] == CODE_OF_64_BITS && number() < SeccompFilter.X32_BIT;
    }

    public long result() {
        return values[RAX];
    }

    /** The address of stack space that the program is not using. */
    public long scratch(int bytes) {
        return (values[RSP] - RED_ZONE_BYTES - bytes) & -16L;
    }

    public Registers withNumber(long number) {
        return with(ORIG_RAX, number);
    }

    public Registers calling(Syscall call, long... arguments) {
        Registers changed = withNumber(call.number);
        for (int index = 0; index < arguments.length; index++) {
            changed.values[ARGUMENTS[index]] = arguments[index];
        }
        return changed;
    }

    public Registers withArgument(int index, long value) {
        return with(ARGUMENTS[index], value);
    }

    public Registers withResult(long result) {
        return with(RAX, result);
    }

    /** Registers that make the kernel skip the call and return this result. */
    public Registers skipped(long result) {
        return withNumber(-1).withResult(result);
    }

    /** Registers that, set after a call, make the task issue this call when it resumes. */
    public Registers rewound() {
        return with(RIP, values[RIP] - SYSCALL_INSTRUCTION_BYTES).withResult(number());
    }

    private Registers with(int index, long value) {
        var changed = new Registers(values);
        changed.values[index] = value;
        return changed;
    }
}
