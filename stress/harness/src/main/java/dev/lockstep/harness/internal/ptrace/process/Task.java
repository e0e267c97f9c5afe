package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One traced thread. A request to a task that was just killed fails harmlessly, and its death arrives as an event. */
public final class Task {
    /** An order that does not depend on process ids, so it is the same in every run. */
    public static final Comparator<Task> BY_ANCESTRY = (a, b) -> Arrays.compare(a.ancestry, b.ancestry);

    private static final int PEEK = 2;
    private static final int POKE = 5;
    private static final int CONTINUE = 7;
    private static final int GET_REGISTERS = 12;
    private static final int SET_REGISTERS = 13;
    private static final int TO_SYSCALL = 24;
    private static final int GET_EVENT_MESSAGE = 0x4201;
    private static final int GET_SIGNAL_INFO = 0x4202;
    private static final int INTERRUPT = 0x4207;
    private static final int LISTEN = 0x4208;
    private static final int GET_SIGNAL_MASK = 0x420a;
    private static final int SET_SIGNAL_MASK = 0x420b;
    private static final int SET_MODE_FILTER = 1;
    private static final int PATH_MAX = 4096;
    private static final int STRING_PIECE = 512;

    public final int tid;
    public final int pid;
    public final DescriptorTable descriptors;
    public final Lineage lineage;

    /** Held in a ptrace stop, or suspended until its {@code vfork} child lets go. */
    public boolean still;

    /** Past the point where it could keep a descriptor open. */
    public boolean exiting;

    /** Once computed for longer than the driver waits for a tree to settle. */
    public boolean restless;

    public ThreadTag tag = ThreadTag.NONE;

    /** That of the next thread which it starts, if it has said. */
    public @Nullable ThreadTag tagOfNext;

    /** In a call whose time-out the driver has taken over, and at whose end it stops. */
    public boolean inTimedWait;

    /** Is told the result of the call that it is in. */
    public @Nullable LongConsumer returning;

    private final int[] ancestry;
    private final Memory scratch;
    private int children;

    /** The registers that it is known to have in this stop. */
    private @Nullable Registers held;

    /** Several parts of the driver ask for a call's name. */
    private long lastStringAt;

    private String lastString = "";

    public Task(int pid, Memory scratch) {
        this(pid, pid, new int[0], new DescriptorTable(), Lineage.first(), scratch);
    }

    private Task(int tid, int pid, int[] ancestry, DescriptorTable descriptors, Lineage lineage, Memory scratch) {
        this.descriptors = descriptors;
        this.tid = tid;
        this.pid = pid;
        this.ancestry = ancestry;
        this.lineage = lineage;
        this.scratch = scratch;
    }

    public Task child(int childTid, boolean sameProcess) {
        int[] line = Arrays.copyOf(ancestry, ancestry.length + 1);
        line[ancestry.length] = children++;
        lineage.hasThreads |= sameProcess;
        Task child = sameProcess
                ? new Task(childTid, pid, line, descriptors, lineage, scratch)
                : new Task(childTid, childTid, line, descriptors.inherited(), lineage.child(pid), scratch);
        if (sameProcess) {
            child.tag = tagOfNext != null ? tagOfNext : isOfRuntime() ? tag : ThreadTag.NONE;
            tagOfNext = null;
        }
        return child;
    }

    public boolean isOfRuntime() {
        return tag.owner() == ThreadTag.Owner.RUNTIME;
    }

    public String proc(String entry) {
        return "/proc/" + tid + "/" + entry;
    }

    public void resume() {
        resume(0);
    }

    public void resume(int signal) {
        still = false;
        leaveStop();
        request(CONTINUE, 0, signal);
    }

    /** Resumes until the next entry to, or return from, a system call. */
    public void resumeToSyscall() {
        still = false;
        leaveStop();
        request(TO_SYSCALL, 0, 0);
    }

    /** Leaves a task that was sent SIGSTOP stopped until somebody sends SIGCONT. */
    public void listen() {
        leaveStop();
        request(LISTEN, 0, 0);
    }

    private void leaveStop() {
        held = null;
        lastStringAt = 0;
        lastString = "";
    }

    /** Ends the wait that it is in, as a signal would. */
    public void interrupt() {
        request(INTERRUPT, 0, 0);
    }

    public int eventMessage() {
        return request(GET_EVENT_MESSAGE, 0, Pointer.nativeValue(scratch)) < 0 ? -1 : scratch.getInt(0);
    }

    /** Whether it is still in the stop of that event. A kill moves it on to the stop before its end. */
    boolean isAt(int event) {
        return request(GET_SIGNAL_INFO, 0, Pointer.nativeValue(scratch)) >= 0 && scratch.getInt(8) >> 8 == event;
    }

    /** Sets which signals are blocked, and returns which were. */
    public long blockSignals(long mask) {
        request(GET_SIGNAL_MASK, Long.BYTES, Pointer.nativeValue(scratch));
        long before = scratch.getLong(0);
        scratch.setLong(0, mask);
        request(SET_SIGNAL_MASK, Long.BYTES, Pointer.nativeValue(scratch));
        return before;
    }

    /** The registers, or null if the task has been killed. */
    @Nullable
    public Registers registers() {
        held = request(GET_REGISTERS, 0, Pointer.nativeValue(scratch)) < 0
                ? null
                : new Registers(scratch.getLongArray(0, Registers.COUNT));
        return held;
    }

    public void set(Registers registers) {
        if (held == null || !held.isSameAs(registers)) {
            scratch.write(0, registers.values(), 0, Registers.COUNT);
            request(SET_REGISTERS, 0, Pointer.nativeValue(scratch));
            held = registers;
        }
    }

    /** A word of the task's memory, or zero where there is none. */
    public long peek(long address) {
        return request(PEEK, address, Pointer.nativeValue(scratch)) < 0 ? 0 : scratch.getLong(0);
    }

    /** Can write code too. Returns false if there is no memory there. */
    public boolean poke(long address, long word) {
        return request(POKE, address, word) >= 0;
    }

    /** Puts a filter on the stack below a call, and returns the call that adds it. */
    public Registers addingFilter(Registers call, List<Long> program) {
        long header = call.scratch(16 + 8 * program.size());
        // Unlike a plain write, this makes the stack grow.
        poke(header, program.size());
        poke(header + 8, header + 16);
        writeWords(header + 16, program.stream().mapToLong(Long::longValue).toArray());
        return call.calling(Syscall.SECCOMP, SET_MODE_FILTER, 0, header);
    }

    public int peekInt(long address) {
        return read(address, Integer.BYTES).getInt(0);
    }

    /** The task's memory, with zeros from where there is none. */
    public ByteBuffer read(long address, int length) {
        byte[] bytes = new byte[length];
        transfer(Syscall.PROCESS_VM_READV, address, bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns false if not all of that memory can be written. */
    public boolean write(long address, byte[] bytes) {
        return transfer(Syscall.PROCESS_VM_WRITEV, address, bytes) == bytes.length;
    }

    public boolean writeWords(long address, long... words) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words);
        return write(address, bytes.array());
    }

    private long transfer(Syscall call, long address, byte[] bytes) {
        int vectors = 4 * Long.BYTES;
        try (Memory own = vectors + bytes.length > scratch.size() ? new Memory(vectors + bytes.length) : null) {
            Memory memory = own == null ? scratch : own;
            long local = Pointer.nativeValue(memory);
            memory.write(0, new long[] {local + vectors, bytes.length, address, bytes.length}, 0, 4);
            memory.write(vectors, bytes, 0, bytes.length);
            long moved = Libc.call(call, tid, local, 1, local + vectors / 2, 1);
            memory.read(vectors, bytes, 0, bytes.length);
            return moved;
        }
    }

    /** A C string as a raw name; empty for a null or bad pointer. */
    public String string(long address) {
        if (address != lastStringAt) {
            lastString = readString(address);
            lastStringAt = address;
        }
        return lastString;
    }

    private String readString(long address) {
        var raw = new StringBuilder();
        // Aligned pieces never reach into a page that may not be mapped.
        for (long at = address & -STRING_PIECE; address != 0 && raw.length() < PATH_MAX; at += STRING_PIECE) {
            String text =
                    new String(pieceAt(at), StandardCharsets.ISO_8859_1).substring((int) Math.max(0, address - at));
            int end = text.indexOf(0);
            if (end >= 0) {
                return raw.append(text, 0, end).toString();
            }
            raw.append(text);
        }
        return raw.toString();
    }

    private byte[] pieceAt(long address) {
        byte[] piece = new byte[STRING_PIECE];
        if (transfer(Syscall.PROCESS_VM_READV, address, piece) < 0) {
            // The kernel reads a page that is mapped only for writing, and so does ptrace.
            ByteBuffer words = ByteBuffer.wrap(piece).order(ByteOrder.LITTLE_ENDIAN);
            while (words.hasRemaining()) {
                words.putLong(peek(address + words.position()));
            }
        }
        return piece;
    }

    private long request(int request, long address, long data) {
        return Libc.call(Syscall.PTRACE, request, tid, address, data, 0);
    }
}
