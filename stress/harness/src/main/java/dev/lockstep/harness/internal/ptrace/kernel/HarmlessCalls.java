package dev.lockstep.harness.internal.ptrace.kernel;

import java.util.BitSet;
import java.util.List;

/** The system calls that cannot reach a file under the root or another actor. Every other call stops an actor. */
public final class HarmlessCalls {
    private static final List<String> BY_PURPOSE = List.of(
            // Memory: mprotect to brk, mremap to madvise, mlock, NUMA, protection keys, userfaultfd, mseal.
            "10-12 25-28 149-152 237-239 256 279 323-325 329-331 447 450 453 462",
            // The task's own signals, and pidfd_send_signal, whose descriptor was looked at when it was opened.
            "13-15 34 127 128 130 131 219 282 289 297 424",
            // Waiting: poll, select, epoll, futexes, sleeps and yields.
            "7 23 24 35 202 213 230 232 233 270 271 281 291 441 449 454-456",
            // Clocks, and timers until they are set.
            "36 96 100 159 201 222 224-226 228 229 283 286 287",
            // Pipes, event counters and memory files, which only the actor itself holds.
            "22 276 278 284 290 293 319",
            // Sockets, apart from naming, connecting and the calls that can pass a descriptor.
            "41 43-45 48 50-55 288",
            // System V and POSIX objects, which were looked at when they were opened.
            "30 31 65-67 69-71 220 242-245",
            // Starting and ending tasks, which ptrace reports by itself.
            "56-58 60 61 218 247 273 274 334-336 435",
            // Ids, limits, scheduling and other state of the task.
            "39 63 81 95 97-99 102 104-120 122 123 125 126 135 140-148 154 157 158 160 186 203-205 211 251 252",
            "298 302 309 312 314 315 317 318 444-446 457-459 461",
            // Advice and questions about a whole file system: fstatfs, sync, readahead, fadvise, cachestat.
            "138 139 162 187 221 451",
            // Watches until one is added, and queues whose set-up is a gap.
            "207-210 253 255 294 300 333 426 427");

    private HarmlessCalls() {}

    public static BitSet numbers() {
        BitSet numbers = new BitSet();
        for (String range : String.join(" ", BY_PURPOSE).split(" ", -1)) {
            String[] ends = range.split("-", -1);
            numbers.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return numbers;
    }
}
