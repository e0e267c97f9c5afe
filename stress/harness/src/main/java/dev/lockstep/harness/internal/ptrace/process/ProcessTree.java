package dev.lockstep.harness.internal.ptrace.process;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A shell and everything that it starts, under ptrace. The thread that creates a tree makes every call on it but
 * {@link #signalKill}, and has no other children. If that thread ends, the kernel kills the tree.
 */
public final class ProcessTree implements AutoCloseable {
    private static final int SEIZE = 0x4206;
    /** Marked syscall stops; fork, vfork, clone, exec, vfork-done, exit and seccomp events; and EXITKILL. */
    private static final int OPTIONS = 0xff | 0x100000;

    private static final int ALL_CHILDREN_OF_THIS_THREAD = 0x40000000 | 0x20000000;
    private static final int NO_HANG = 1;
    private static final int SCRATCH_BYTES = 8192;
    private static final int SIGTRAP = 5;
    private static final int SIGKILL = 9;
    private static final int SYSCALL_TRAP = SIGTRAP | 0x80;

    private static final int FORK = 1;
    private static final int VFORK = 2;
    private static final int CLONE = 3;
    private static final int EXEC = 4;
    private static final int EXIT = 6;
    private static final int SECCOMP = 7;
    private static final int STOP = 128;
    private static final long CLONE_VM = 0x100;
    private static final long CLONE_FILES = 0x400;
    private static final long CLONE_THREAD = 0x10000;
    private static final long CLONE_NEWNS = 0x20000;
    private static final Pattern PARENT = Pattern.compile("Tgid:\\s*(\\d+).*?PPid:\\s*(\\d+)", Pattern.DOTALL);

    /** Why a task was handed to the caller, who must resume it unless it has gone. */
    public enum Reason {
        CALLING,
        RETURNED,
        EXECUTED,
        EXITING,
        GONE,
        /** The tree has dealt with the event. */
        HANDLED
    }

    public record Event(Reason reason, Task task) {}

    private final Memory scratch = new Memory(SCRATCH_BYTES);
    private final Map<Integer, Task> tasks = new ConcurrentHashMap<>();
    /** A new task often reports before its parent says that it made one. */
    private final Map<Integer, Integer> unannounced = new HashMap<>();

    private final Task root;
    private final RawFiles files;
    private Consumer<Task> started = task -> {};
    private Consumer<String> unmodelled = what -> {};

    /** Whether a task may have been killed before it could say that it had made another. */
    private boolean mayHaveOrphans;

    private boolean sharesMemory;
    private int exitCode = -1;
    private volatile boolean killed;

    public ProcessTree(ShellCommand command, RawFiles files) {
        this.files = files;
        ShellCommand.Spawned shell = command.spawn(files);
        root = new Task(shell.pid(), scratch);
        long seized = Libc.call(Syscall.PTRACE, SEIZE, shell.pid(), 0, OPTIONS, 0);
        if (seized < 0) {
            Libc.close(shell.gate());
            Libc.call(Syscall.WAIT4, shell.pid(), 0, 0);
            throw new IllegalStateException("ptrace is not allowed here (" + Errno.nameOf(seized) + ")");
        }
        add(root);
        shell.release();
    }

    /** Passes on each task, and each way of starting one that the driver cannot follow. */
    public void report(Consumer<Task> eachTask, Consumer<String> eachGap) {
        started = eachTask;
        unmodelled = eachGap;
        tasks.values().forEach(eachTask);
    }

    public Task root() {
        return root;
    }

    public Collection<Task> tasks() {
        return tasks.values();
    }

    public boolean isAlive() {
        return !tasks.isEmpty();
    }

    public boolean hasProcess(int pid) {
        for (Task task : tasks.values()) {
            if (task.pid == pid) {
                return true;
            }
        }
        return false;
    }

    public boolean isAlone(Task task) {
        return tasks.values().stream()
                .noneMatch(other -> other.pid == task.pid && other.tid != task.tid && !other.exiting);
    }

    /** Whether another task may share its memory, so that one can wake the other with no stop. */
    public boolean mayShareMemory(Task task) {
        return sharesMemory || task.lineage.hasThreads;
    }

    public boolean isRunning(Task task) {
        return !task.exiting && task.equals(tasks.get(task.tid));
    }

    /** The shell's exit code, or 128 plus the signal that ended it; -1 while it lives. */
    public int exitCode() {
        return exitCode;
    }

    public Event await() {
        Event event = next(0);
        return event == null ? new Event(Reason.HANDLED, root) : event;
    }

    @Nullable
    public Event poll() {
        return next(NO_HANG);
    }

    private @Nullable Event next(int flags) {
        int tid = (int) Libc.call(Syscall.WAIT4, -1, Pointer.nativeValue(scratch), ALL_CHILDREN_OF_THIS_THREAD | flags);
        if (tid < 0) {
            tasks.clear();
        }
        if (tid <= 0) {
            return null;
        }
        int status = scratch.getInt(0);
        Task task = tasks.get(tid);
        Event event = task == null ? new Event(Reason.HANDLED, root) : new Event(interpret(task, status), task);
        if (task == null) {
            unannounced.put(tid, status);
        }
        // A task that is about to end may have outlived the one that made it, and its process cannot end before it.
        if (task == null && isStop(status) && (killed || status >>> 16 == EXIT)) {
            adopt(new Task(tid, scratch));
        }
        if (mayHaveOrphans) {
            List.copyOf(unannounced.keySet()).forEach(this::adoptIfOrphaned);
        }
        return event;
    }

    private void adoptIfOrphaned(int tid) {
        Matcher ids = PARENT.matcher(files.read("/proc/" + tid + "/status"));
        if (ids.find() && Integer.parseInt(ids.group(1)) == tid && !hasProcess(Integer.parseInt(ids.group(2)))) {
            unmodelled.accept("ended a process while it was starting another");
            adopt(root.child(tid, false));
        }
    }

    private static boolean isStop(int status) {
        return (status & 0xff) == 0x7f;
    }

    private Reason interpret(Task task, int status) {
        if (!isStop(status)) {
            tasks.remove(task.tid);
            mayHaveOrphans |= task.tid != task.pid || (status & 0x7f) != 0;
            if (task.equals(root)) {
                exitCode = (status & 0x7f) == 0 ? status >> 8 & 0xff : 128 + (status & 0x7f);
            }
            return Reason.GONE;
        }
        task.still = true;
        if (killed) {
            Libc.call(Syscall.KILL, task.tid, SIGKILL, 0);
            task.resume();
            return Reason.HANDLED;
        }
        int signal = status >> 8 & 0xff;
        int event = status >>> 16;
        switch (event) {
            case SECCOMP -> {
                return Reason.CALLING;
            }
            case EXIT -> {
                return Reason.EXITING;
            }
            case EXEC -> {
                // A thread that calls exec takes its leader's id, and its own id ends with no event.
                int former = task.eventMessage();
                if (former != task.tid) {
                    tasks.remove(former);
                }
                task.exiting = false;
                task.lineage.hasThreads = false;
                return Reason.EXECUTED;
            }
            case FORK, VFORK, CLONE -> branch(task, event);
            case STOP -> {
                if (signal == SIGTRAP) {
                    task.resume();
                } else {
                    task.listen();
                }
            }
            case 0 -> {
                if (signal == SYSCALL_TRAP) {
                    return Reason.RETURNED;
                }
                task.resume(signal);
            }
            default -> task.resume();
        }
        return Reason.HANDLED;
    }

    private void branch(Task parent, int event) {
        int tid = parent.eventMessage();
        long flags = cloneFlags(parent);
        // A parent that was killed meanwhile answers with its exit status, and its child reports by itself.
        if (!parent.isAt(event)) {
            return;
        }
        boolean thread = (flags & CLONE_THREAD) != 0;
        sharesMemory |= !thread && event != VFORK && (flags & CLONE_VM) != 0;
        if (thread != ((flags & CLONE_FILES) != 0) || (flags & CLONE_NEWNS) != 0) {
            unmodelled.accept("started a task with its own mounts, or with an unusual share of its descriptors");
        }
        if (!tasks.containsKey(tid)) {
            adopt(parent.child(tid, thread));
        }
        parent.resume();
        parent.still = event == VFORK;
    }

    private static long cloneFlags(Task parent) {
        Registers call = parent.registers();
        if (call != null && call.number() == Syscall.CLONE3.number) {
            return parent.peek(call.argument(0));
        }
        return call != null && call.number() == Syscall.CLONE.number ? call.argument(0) : 0;
    }

    private void adopt(Task child) {
        add(child);
        Integer early = unannounced.remove(child.tid);
        if (early != null && interpret(child, early) == Reason.EXITING) {
            child.exiting = true;
            child.resume();
        }
    }

    private void add(Task task) {
        tasks.put(task.tid, task);
        started.accept(task);
    }

    /** Sends SIGKILL to every process, from any thread. The ids are ours until the tracing thread reaps them. */
    public void signalKill() {
        killed = true;
        for (Task task : tasks.values()) {
            Libc.call(Syscall.TGKILL, task.pid, task.tid, SIGKILL);
        }
    }

    /** Kills the tree and returns when all of it has gone, and its locks with it. */
    public void kill() {
        signalKill();
        for (int tid : List.copyOf(unannounced.keySet())) {
            adopt(new Task(tid, scratch));
        }
        // A task that is already exiting ignores the signal.
        tasks.values().forEach(Task::resume);
        Event reaped;
        do {
            reaped = next(0);
        } while (reaped != null);
    }

    @Override
    public void close() {
        kill();
        scratch.close();
    }
}
