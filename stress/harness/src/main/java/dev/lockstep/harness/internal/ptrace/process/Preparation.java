package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree.Event;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree.Reason;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Readies a new shell before it runs any of the user's command, by making system calls in its name. That does what C
 * code would do between fork and exec.
 */
final class Preparation {
    private static final int SET_NO_NEW_PRIVILEGES = 38;
    private static final int NO_RANDOM_ADDRESSES = 0x40000;

    private final ProcessTree tree;
    private final Task shell;
    private final Registers firstCall;

    private Preparation(ProcessTree tree) {
        this.tree = tree;
        this.shell = tree.root();
        // Past the return from exec, then into the first call, which is put off until the end.
        nextSyscallStop();
        this.firstCall = nextSyscallStop();
        shell.set(firstCall.skipped(0));
        nextSyscallStop();
    }

    /** Closes the descriptors that the shell inherited, installs the filter, and resumes it. */
    static void prepare(ProcessTree tree, RawFiles files, List<Long> filter, long seed) {
        awaitCommandShell(tree, files);
        StartingStack.tame(tree.root(), new SplittableRandom(seed));
        var preparation = new Preparation(tree);
        for (int descriptor : RawFiles.descriptorsOf(tree.root().tid)) {
            if (descriptor > 2) {
                preparation.inject(Syscall.CLOSE, descriptor, 0, 0);
            }
        }
        // A container may refuse this. A program that goes by its addresses is then found to be nondeterministic.
        preparation.inject(Syscall.PERSONALITY, NO_RANDOM_ADDRESSES, 0, 0);
        preparation.installFilter(filter);
        tree.root().set(preparation.firstCall.rewound());
        tree.root().resume();
    }

    // The gate's own exec may or may not be seen. Only the command's shell reads /dev/null.
    private static void awaitCommandShell(ProcessTree tree, RawFiles files) {
        while (tree.isAlive()) {
            Event event = tree.await();
            if (event.reason() == Reason.EXECUTED
                    && "/dev/null".equals(files.readLink(event.task().proc("fd/0")))) {
                return;
            }
            if (event.reason() == Reason.EXECUTED || event.reason() == Reason.EXITING) {
                event.task().resume();
            }
        }
        throw new IllegalStateException("the shell could not enter its directory or open its output files");
    }

    private void installFilter(List<Long> program) {
        inject(Syscall.PRCTL, SET_NO_NEW_PRIVILEGES, 1, 0);
        long result = inject(shell.addingFilter(firstCall, program));
        if (result != 0) {
            throw new IllegalStateException("seccomp filters are not allowed here (" + Errno.nameOf(result) + ")");
        }
    }

    private long inject(Syscall call, long a, long b, long c) {
        return inject(firstCall.calling(call, a, b, c, 0, 0));
    }

    private long inject(Registers call) {
        shell.set(call.rewound());
        nextSyscallStop();
        return nextSyscallStop().result();
    }

    private Registers nextSyscallStop() {
        shell.resumeToSyscall();
        Registers registers = tree.await().reason() == Reason.RETURNED ? shell.registers() : null;
        if (registers == null) {
            throw new IllegalStateException("the shell was signalled before it could run its command");
        }
        return registers;
    }
}
