package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Tells when a tree has come to rest: each task is held by the driver or asleep in the kernel. Only then is the set of
 * waiting calls the same in every run, whichever side of a pipeline the kernel ran first.
 */
public final class Quiescence {
    /** In hundredths of a second of its own, so that a busy machine does not count against it. */
    private static final long MOST_COMPUTING = 200;

    private static final int USER_TIME = 11;

    private final ProcessTree tree;
    private final RawFiles files;
    private final Consumer<String> unmodelled;
    private final Map<Task, Long> busySince = new HashMap<>();

    public Quiescence(ProcessTree tree, RawFiles files, Consumer<String> unmodelled) {
        this.tree = tree;
        this.files = files;
        this.unmodelled = unmodelled;
    }

    /** Something has happened, so the patience starts anew. */
    public void restart() {
        busySince.clear();
    }

    /** Looks twice, because a task can wake one that has been looked at and then fall asleep itself. */
    public boolean isReached() {
        for (int look = 0; look < 2; look++) {
            for (Task task : tree.tasks()) {
                if (!task.still && !task.restless && isBusy(task) && !giveUpOn(task)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean giveUpOn(Task task) {
        String[] fields = statusOf(task).split(" ", -1);
        if (task.exiting || fields.length <= USER_TIME + 1) {
            return false;
        }
        long used = Long.parseLong(fields[USER_TIME]) + Long.parseLong(fields[USER_TIME + 1]);
        task.restless = used - busySince.computeIfAbsent(task, unused -> used) > MOST_COMPUTING;
        if (task.restless) {
            unmodelled.accept("had a thread or process that kept computing while another was at a file operation");
        }
        return task.restless;
    }

    /** Whether a process other than this one will move with no help: it computes, or it is in {@code sleep}. */
    public boolean hasMoverBesides(int pid) {
        return tree.tasks().stream()
                .filter(task -> task.tid == task.pid && task.pid != pid && !task.still)
                .anyMatch(task -> isBusy(task) || isInTimedSleep(task));
    }

    private boolean isBusy(Task task) {
        String status = statusOf(task);
        return status.startsWith("R") || status.startsWith("D");
    }

    /** The fields of {@code stat} that follow the program's name. */
    private String statusOf(Task task) {
        String stat = files.read(task.proc("task/" + task.tid + "/stat"));
        return stat.substring(stat.lastIndexOf(')') + 1).stripLeading();
    }

    private boolean isInTimedSleep(Task task) {
        String call = files.read(task.proc("syscall"));
        // It may have woken since it was seen asleep.
        return call.startsWith("running")
                || call.startsWith(Syscall.NANOSLEEP.number + " ")
                || call.startsWith(Syscall.CLOCK_NANOSLEEP.number + " ");
    }
}
