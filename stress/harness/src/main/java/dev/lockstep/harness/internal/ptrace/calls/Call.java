package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;

/** A system call at which a task is stopped. */
public record Call(Task task, Syscall syscall, Registers registers) {
    public int intAt(int index) {
        return registers.intArgument(index);
    }

    public long longAt(int index) {
        return registers.argument(index);
    }

    public boolean hasBit(int index, int bit) {
        return (intAt(index) & bit) != 0;
    }

    public String stringAt(int index) {
        return task.string(longAt(index));
    }

    /** The name by which the driver finds what an argument names from a directory descriptor. */
    public String pathAt(int directory, int index) {
        String name = stringAt(index);
        if (name.startsWith("/")) {
            return name.startsWith("/proc/self/") || name.startsWith("/dev/fd/")
                    ? name.replaceFirst("^/proc/self/|^/dev/", task.proc(""))
                    : name;
        }
        String start = task.proc(directory == WatchedRoot.CURRENT_DIRECTORY ? "cwd" : "fd/" + directory);
        return name.isEmpty() ? start : start + "/" + name;
    }

    /** Where the address is that a call names, connects or sends to, or 0 if it has none. */
    public long socketAddress() {
        return switch (syscall) {
            case SENDTO -> longAt(4);
            case SENDMSG, SENDMMSG -> task.peek(longAt(1));
            default -> longAt(1);
        };
    }
}
