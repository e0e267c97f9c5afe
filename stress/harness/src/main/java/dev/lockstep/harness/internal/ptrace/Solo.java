package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a task from its step to its next. If nothing else has run meanwhile, and it has done nothing that could wake
 * another, the tree is at rest again and nobody need look.
 */
final class Solo {
    /** Besides a watched file, these may work on a pipe, a socket or another process. */
    private static final Set<Syscall> MAY_REACH_FURTHER = EnumSet.of(
            Syscall.SENDFILE,
            Syscall.SPLICE,
            Syscall.COPY_FILE_RANGE,
            Syscall.DUP2,
            Syscall.DUP3,
            Syscall.CLOSE_RANGE,
            Syscall.EXIT_GROUP,
            Syscall.FUTEX);

    private final ProcessTree tree;
    private @Nullable Task soloist;

    /** Any step may wake a process that watches files. */
    private boolean hasAWatcher;

    Solo(ProcessTree tree) {
        this.tree = tree;
    }

    /** Call it at rest, before the step runs. */
    void begin(Call call, Handling.Step step) {
        boolean isQuiet = step.operation().namesAFile() && !MAY_REACH_FURTHER.contains(call.syscall());
        soloist = isQuiet && !hasAWatcher && !tree.mayShareMemory(call.task()) ? call.task() : null;
    }

    void saw(ProcessTree.Event event) {
        if (!event.task().equals(soloist)
                || (event.reason() != ProcessTree.Reason.CALLING && event.reason() != ProcessTree.Reason.RETURNED)) {
            end();
        }
    }

    /** Hears of a call that is no step. */
    void passed(Call call, Handling handling) {
        hasAWatcher |= call.syscall() == Syscall.INOTIFY_ADD_WATCH || call.syscall() == Syscall.FANOTIFY_MARK;
        boolean isOnAWatchedFile =
                (call.syscall() == Syscall.CLOSE || call.syscall() == Syscall.LSEEK || call.syscall() == Syscall.FCNTL)
                        && call.task().descriptors.get(call.intAt(0)) != null;
        if (!isOnAWatchedFile && !(handling instanceof Handling.Answer && VirtualCalls.readsAClock(call))) {
            end();
        }
    }

    boolean isPlayedBy(Task task) {
        return task.equals(soloist);
    }

    void end() {
        soloist = null;
    }
}
