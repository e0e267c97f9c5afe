package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.ProcessTree.Event;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Runs a command that is not stepped, such as a set-up or a check. It is traced only so that none of it outlives it. */
public final class Script {
    private Script() {}

    /** Returns the exit code of the shell, and kills what it left in the background. */
    public static int run(ShellCommand command, Duration patience) throws TimeoutException {
        try (var shell = new TracedShell(command, false)) {
            return shell.call(() -> runToExit(shell.tree), patience);
        }
    }

    static int runToExit(ProcessTree tree) {
        while (tree.isAlive() && tree.exitCode() < 0) {
            Event event = tree.await();
            switch (event.reason()) {
                case GONE, HANDLED -> {}
                default -> event.task().resume();
            }
        }
        return tree.exitCode();
    }
}
