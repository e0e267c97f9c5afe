package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree.Event;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Runs a command that is not stepped, such as a set-up or a check. It is traced so that none of it outlives it. */
public final class Script {
    private Script() {}

    public record Watched(int code, Sight sight) {}

    /** Returns the exit code of the shell, and kills what it left in the background. */
    public static int run(ShellCommand command, Duration patience) throws TimeoutException {
        try (var shell = new TracedShell(command, List.of())) {
            return shell.call(() -> runToExit(shell.tree, task -> {}), patience);
        }
    }

    /** Also finds out whose times and which listings the command saw. */
    public static Watched watch(ShellCommand command, Duration patience) throws TimeoutException {
        try (var shell = new TracedShell(command, Looks.FILTER)) {
            Looks looks = new Looks(shell.files);
            return shell.call(() -> new Watched(runToExit(shell.tree, looks::record), looks.sight()), patience);
        }
    }

    static int runToExit(ProcessTree tree, Consumer<Task> atCall) {
        while (tree.isAlive() && tree.exitCode() < 0) {
            Event event = tree.await();
            if (event.reason() == ProcessTree.Reason.CALLING) {
                atCall.accept(event.task());
            }
            if (event.reason() != ProcessTree.Reason.GONE && event.reason() != ProcessTree.Reason.HANDLED) {
                event.task().resume();
            }
        }
        return tree.exitCode();
    }
}
