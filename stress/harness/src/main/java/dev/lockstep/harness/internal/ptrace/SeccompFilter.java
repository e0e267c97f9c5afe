package dev.lockstep.harness.internal.ptrace;

import java.util.ArrayList;
import java.util.List;

/** The BPF program that stops an actor at file operations and lets every other call run at full speed. */
final class SeccompFilter {
    /** The event message of a stop at a 32-bit call, whose numbers mean other things. */
    static final int FOREIGN_ABI = 1;

    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;

    private static final int NUMBER = 0;
    private static final int ARCHITECTURE = 4;
    private static final int FOURTH_ARGUMENT = 40;

    private static final int ALLOW = 0x7fff0000;
    private static final int TRACE = 0x7ff00000;
    private static final int X86_64 = 0xc000003e;
    private static final int X32_BIT = 0x40000000;
    private static final int MAP_ANONYMOUS = 0x20;

    /** One {@code sock_filter} in each element. */
    static final List<Long> PROGRAM = program();

    private SeccompFilter() {}

    private static List<Long> program() {
        var program = new ArrayList<>(List.of(
                instruction(LOAD, ARCHITECTURE, 0, 0),
                instruction(IF_EQUAL, X86_64, 0, 2),
                instruction(LOAD, NUMBER, 0, 0),
                instruction(IF_ANY_BIT, X32_BIT, 0, 1),
                instruction(RETURN, TRACE | FOREIGN_ABI, 0, 0),
                instruction(IF_EQUAL, Syscall.MMAP.number, 0, 4),
                instruction(LOAD, FOURTH_ARGUMENT, 0, 0),
                instruction(IF_ANY_BIT, MAP_ANONYMOUS, 0, 1),
                instruction(RETURN, ALLOW, 0, 0),
                instruction(RETURN, TRACE, 0, 0)));
        List<Syscall> calls = Syscall.stopping();
        for (int i = 0; i < calls.size(); i++) {
            program.add(instruction(IF_EQUAL, calls.get(i).number, calls.size() - i, 0));
        }
        program.add(instruction(RETURN, ALLOW, 0, 0));
        program.add(instruction(RETURN, TRACE, 0, 0));
        return List.copyOf(program);
    }

    private static long instruction(int code, int operand, int skipIfTrue, int skipIfFalse) {
        return code | (long) skipIfTrue << 16 | (long) skipIfFalse << 24 | (long) operand << 32;
    }
}
