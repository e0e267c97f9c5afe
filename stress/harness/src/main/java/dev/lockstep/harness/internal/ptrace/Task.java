package dev.lockstep.harness.internal.ptrace;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One traced thread. A request to a task that was just killed fails harmlessly, and its death arrives as an event. */
final class Task {
    /** An order that does not depend on process ids, so it is the same in every run. */
    static final Comparator<Task> BY_ANCESTRY = (a, b) -> Arrays.compare(a.ancestry, b.ancestry);

    private static final int PEEK = 2;
    private static final int POKE = 5;
    private static final int CONTINUE = 7;
    private static final int GET_REGISTERS = 12;
    private static final int SET_REGISTERS = 13;
    private static final int TO_SYSCALL = 24;
    private static final int GET_EVENT_MESSAGE = 0x4201;
    private static final int LISTEN = 0x4208;
    private static final int PATH_MAX = 4096;

    final int tid;
    final int pid;
    final DescriptorTable descriptors;

    /** Held in a ptrace stop, or suspended until its {@code vfork} child lets go. */
    boolean still;

    /** Past the point where it could keep a descriptor open. */
    boolean exiting;

    /** Once computed for longer than the driver waits for a tree to settle. */
    boolean restless;

    private final int[] ancestry;
    private final Memory scratch;
    private int children;

    Task(int pid, Memory scratch) {
        this(pid, pid, new int[0], new DescriptorTable(), scratch);
    }

    private Task(int tid, int pid, int[] ancestry, DescriptorTable descriptors, Memory scratch) {
        this.descriptors = descriptors;
        this.tid = tid;
        this.pid = pid;
        this.ancestry = ancestry;
        this.scratch = scratch;
    }

    Task child(int childTid, boolean sameProcess) {
        int[] line = Arrays.copyOf(ancestry, ancestry.length + 1);
        line[ancestry.length] = children++;
        return sameProcess
                ? new Task(childTid, pid, line, descriptors, scratch)
                : new Task(childTid, childTid, line, descriptors.inherited(), scratch);
    }

    String proc(String entry) {
        return "/proc/" + tid + "/" + entry;
    }

    void resume() {
        resume(0);
    }

    void resume(int signal) {
        still = false;
        request(CONTINUE, 0, signal);
    }

    /** Resumes until the next entry to, or return from, a system call. */
    void resumeToSyscall() {
        still = false;
        request(TO_SYSCALL, 0, 0);
    }

    /** Leaves a task that was sent SIGSTOP stopped until somebody sends SIGCONT. */
    void listen() {
        request(LISTEN, 0, 0);
    }

    int eventMessage() {
        return request(GET_EVENT_MESSAGE, 0, Pointer.nativeValue(scratch)) < 0 ? -1 : scratch.getInt(0);
    }

    /** The registers, or null if the task has been killed. */
    @Nullable
    Registers registers() {
        return request(GET_REGISTERS, 0, Pointer.nativeValue(scratch)) < 0
                ? null
                : new Registers(scratch.getLongArray(0, Registers.COUNT));
    }

    void set(Registers registers) {
        scratch.write(0, registers.values(), 0, Registers.COUNT);
        request(SET_REGISTERS, 0, Pointer.nativeValue(scratch));
    }

    /** A word of the task's memory, or zero where there is none. */
    long peek(long address) {
        return request(PEEK, address, Pointer.nativeValue(scratch)) < 0 ? 0 : scratch.getLong(0);
    }

    void poke(long address, long word) {
        request(POKE, address, word);
    }

    /** A C string as a raw name; empty for a null or bad pointer. */
    String string(long address) {
        var raw = new StringBuilder();
        // Aligned words never reach into a page that may not be mapped.
        for (long word = address & -8L; address != 0 && raw.length() < PATH_MAX; word += 8) {
            long bytes = peek(word);
            for (long i = Math.max(0, address - word); i < 8; i++) {
                char next = (char) (bytes >>> (8 * i) & 0xff);
                if (next == 0) {
                    return raw.toString();
                }
                raw.append(next);
            }
        }
        return raw.toString();
    }

    private long request(int request, long address, long data) {
        return Libc.call(Syscall.PTRACE, request, tid, address, data, 0);
    }
}
