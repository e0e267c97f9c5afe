package dev.lockstep.harness.internal.ptrace.kernel;

import java.util.BitSet;
import java.util.List;

/** The system calls that cannot reach a file under the root or another actor. Every other call stops an actor, and so do those that can wake another of its processes. */
public final class HarmlessCalls {
    private static final List<String> BY_PURPOSE = List.of(
            // Memory: mprotect, brk, mremap, mincore, madvise, mlock, NUMA, protection keys, userfaultfd, mseal.
            "10 12 25 27 28 149-152 237-239 256 279 323-325 329-331 447 450 453 462",
            // The task's own signals, and pidfd_send_signal, whose descriptor was looked at when it was opened.
            "13-15 34 127 130 131 219 282 289 297 424",
            // Yields, epoll's set-up, and waking a futex by the newer calls.
            "24 213 233 291 454 456",
            // Processor time, the clocks' resolution, and timers until they are set.
            "100 159 225 229 283",
            // Pipes, event counters and memory files, which only the actor itself holds.
            "22 276 278 284 290 293 319",
            // Sockets, apart from naming, connecting, sending, setting options and the calls that can pass a
            // descriptor.
            "41 43 45 48 50-53 55 288",
            // System V and POSIX objects, which were looked at when they were opened.
            "30 31 65-67 69-71 244 245",
            // Starting and ending tasks, which ptrace reports by itself.
            "56-58 60 61 218 247 273 274 334-336 435",
            // Ids, limits, scheduling and other state of the task.
            "39 63 81 95 97-99 102 104-120 122 123 125 126 135 140-148 154 157 158 160 186 203 205 211 251 252",
            "298 302 309 312 314 315 317 444-446 457-459 461",
            // Advice and questions about a whole file system: fstatfs, readahead, fadvise, cachestat.
            "138 139 187 221 451",
            // Watches until one is added, and queues whose set-up is a gap.
            "207-210 253 255 294 300 333 426 427");

    /** The calls on a task's own memory and signals, which a program makes where its source has none. */
    private static final String UNSEEN_IN_SOURCE = "10 12-15 25 28 131 219";

    /** Those of them that work on a socket, pipe, semaphore or queue. */
    private static final BitSet MESSAGES = parse("43 45 48 65 66 69-71 276 278 288");

    private static final BitSet SIGNALS = parse("297 424");

    /** The others that can wake another process: by a process group, watch or futex. */
    private static final String ALSO_WAKING = "109 112 233 255 454 456";

    private static final BitSet ALL = numbers();

    private HarmlessCalls() {}

    public static boolean contains(long number) {
        return number >= 0 && number < ALL.length() && ALL.get((int) number);
    }

    public static boolean passesAMessage(long harmless) {
        return MESSAGES.get((int) harmless);
    }

    public static boolean sendsASignal(long harmless) {
        return SIGNALS.get((int) harmless);
    }

    static BitSet wakingNoOtherProcess() {
        BitSet numbers = numbers();
        List.of(MESSAGES, SIGNALS, parse(ALSO_WAKING)).forEach(numbers::andNot);
        return numbers;
    }

    static BitSet unseenInSource() {
        return parse(UNSEEN_IN_SOURCE);
    }

    public static BitSet numbers() {
        return parse(String.join(" ", BY_PURPOSE));
    }

    private static BitSet parse(String ranges) {
        BitSet numbers = new BitSet();
        for (String range : ranges.split(" ", -1)) {
            String[] ends = range.split("-", -1);
            numbers.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return numbers;
    }
}
