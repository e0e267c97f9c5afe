package dev.lockstep.harness.internal.ptrace.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** BPF programs that stop a task at some calls and let the others run at full speed. Each long is a {@code sock_filter}. */
public final class SeccompFilter {
    /** The event message of a stop at a 32-bit call, whose numbers mean other things. */
    public static final int FOREIGN_ABI = 1;

    static final int X32_BIT = 0x40000000;

    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_AT_LEAST = 0x35;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;

    private static final int NUMBER = 0;
    private static final int ARCHITECTURE = 4;
    private static final int SECOND_ARGUMENT = 24;
    private static final int FOURTH_ARGUMENT = 40;

    private static final int ALLOW = 0x7fff0000;
    private static final int TRACE = 0x7ff00000;
    private static final int X86_64 = 0xc000003e;

    private static final int MAP_ANONYMOUS = 0x20;
    private static final int TCGETS = 0x5401;
    private static final int FUTEX_PRIVATE = 0x80;
    private static final int FUTEX_WAKE_PRIVATE = 0x81;

    /** Stops at all but the harmless calls, and so at any call that a later kernel may add. */
    public static final List<Long> ACTOR = stoppingAt(allBut(HarmlessCalls.reachingNoOtherTask()), true, isatty());

    /** Is added for a process with a shared map, whose memory may be touched between any two calls. */
    public static final List<Long> MAPPER = stoppingAt(allBut(HarmlessCalls.unseenInSource()), true, List.of());

    private SeccompFilter() {}

    public static List<Long> stoppingAt(Collection<Syscall> calls) {
        BitSet numbers = new BitSet();
        calls.forEach(call -> numbers.set(call.number));
        return stoppingAt(numbers, false, List.of());
    }

    private static BitSet allBut(BitSet numbers) {
        numbers.flip(0, numbers.length() + 1);
        return numbers;
    }

    private static List<Long> stoppingAt(BitSet numbers, boolean andAllHigher, List<Long> exceptions) {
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
                instruction(RETURN, numbers.get(Syscall.MMAP.number) ? TRACE : ALLOW, 0, 0)));
        program.addAll(futexes(numbers.get(Syscall.FUTEX.number) ? TRACE : ALLOW));
        program.addAll(exceptions);
        IntPredicate stops = number -> number < numbers.length() ? numbers.get(number) : andAllHigher;
        List<Integer> runs = IntStream.rangeClosed(0, numbers.length())
                .filter(number -> number == 0 || stops.test(number) != stops.test(number - 1))
                .boxed()
                .toList();
        program.addAll(search(runs, stops));
        return List.copyOf(program);
    }

    /** Halves the runs of numbers that get the same answer. The kernel tries a new filter on every number, so a walk through them all would slow each start. */
    private static List<Long> search(List<Integer> runs, IntPredicate stops) {
        if (runs.size() == 1) {
            return List.of(instruction(RETURN, stops.test(runs.get(0)) ? TRACE : ALLOW, 0, 0));
        }
        int middle = runs.size() / 2;
        List<Long> program = new ArrayList<>(search(runs.subList(0, middle), stops));
        program.add(0, instruction(IF_AT_LEAST, runs.get(middle), program.size(), 0));
        program.addAll(search(runs.subList(middle, runs.size()), stops));
        return program;
    }

    /** Lets the private futex calls through that only wake, or that have no time-out. Threads make them all the time. */
    private static List<Long> futexes(int otherwise) {
        return List.of(
                instruction(IF_EQUAL, Syscall.FUTEX.number, 0, 9),
                instruction(LOAD, SECOND_ARGUMENT, 0, 0),
                instruction(IF_ANY_BIT, FUTEX_PRIVATE, 0, 6),
                instruction(IF_EQUAL, FUTEX_WAKE_PRIVATE, 4, 0),
                instruction(LOAD, FOURTH_ARGUMENT, 0, 0),
                instruction(IF_EQUAL, 0, 0, 3),
                instruction(LOAD, FOURTH_ARGUMENT + 4, 0, 0),
                instruction(IF_EQUAL, 0, 0, 1),
                instruction(RETURN, ALLOW, 0, 0),
                instruction(RETURN, otherwise, 0, 0));
    }

    /** Lets a program ask whether a file is a terminal, as Python does for each module. */
    private static List<Long> isatty() {
        return List.of(
                instruction(IF_EQUAL, Syscall.IOCTL.number, 0, 4),
                instruction(LOAD, SECOND_ARGUMENT, 0, 0),
                instruction(IF_EQUAL, TCGETS, 0, 1),
                instruction(RETURN, ALLOW, 0, 0),
                instruction(RETURN, TRACE, 0, 0));
    }

    private static long instruction(int code, int operand, int skipIfTrue, int skipIfFalse) {
        return code | (long) skipIfTrue << 16 | (long) skipIfFalse << 24 | (long) operand << 32;
    }
}
