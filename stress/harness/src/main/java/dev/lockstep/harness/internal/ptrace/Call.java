package dev.lockstep.harness.internal.ptrace;

/** A system call at which a task is stopped. */
record Call(Task task, Syscall syscall, Registers registers) {
    int intAt(int index) {
        return registers.intArgument(index);
    }

    long longAt(int index) {
        return registers.argument(index);
    }

    boolean hasBit(int index, int bit) {
        return (intAt(index) & bit) != 0;
    }

    String stringAt(int index) {
        return task.string(longAt(index));
    }
}
