package dev.lockstep.harness.internal.ptrace.kernel;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The system calls that cannot reach a file under the root or another actor. Every other call stops an actor, and so do those that can reach another of its tasks. */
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

    /** The newer futex calls, which can wake another process. */
    private static final String WAKING_A_FUTEX = "454 456";

    private static final BitSet ALL = numbers();

    /** Whom of the actor's own tasks a call can affect. */
    public enum Reach {
        /** By a socket, pipe, semaphore, queue or watch. */
        A_CHANNEL("43 45 48 50 65 66 69-71 255 276 278 288"),
        /** That of epoll_ctl. */
        A_WATCHED_DESCRIPTOR("233"),
        /** By fchdir or umask. */
        ITS_THREADS("81 95"),
        /** By a signal, or a change of its group or session. */
        ANY_PROCESS("109 112 297 424");

        @SuppressWarnings("ImmutableEnumChecker") // The set cannot be changed.
        private final Set<Integer> calls;

        Reach(String calls) {
            this.calls = parse(calls).stream().boxed().collect(Collectors.toUnmodifiableSet());
        }
    }

    private HarmlessCalls() {}

    public static boolean contains(long number) {
        return number >= 0 && number < ALL.length() && ALL.get((int) number);
    }

    public static Optional<Reach> reachOf(long harmless) {
        return Stream.of(Reach.values())
                .filter(reach -> reach.calls.contains((int) harmless))
                .findFirst();
    }

    static BitSet reachingNoOtherTask() {
        BitSet numbers = numbers();
        numbers.andNot(parse(WAKING_A_FUTEX));
        Stream.of(Reach.values()).forEach(reach -> reach.calls.forEach(numbers::clear));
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
