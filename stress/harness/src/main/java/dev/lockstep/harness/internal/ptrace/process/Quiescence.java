package dev.lockstep.harness.internal.ptrace.process;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a tree has come to rest: each task is held by the driver or asleep in the kernel. Only then is the set of
 * waiting calls the same in every run, whichever side of a pipeline the kernel ran first.
 */
public final class Quiescence {
    private static final int USER_TIME = 11;

    private static final Comparator<Task> RUNTIME_LAST = Comparator.comparing(Task::isOfRuntime);

    private final ProcessTree tree;
    private final RawFiles files;
    private final Map<Task, Long> busySince = new HashMap<>();
    private @Nullable Task busy;
    private long computed;

    public Quiescence(ProcessTree tree, RawFiles files) {
        this.tree = tree;
        this.files = files;
    }

    /** Something has happened, so the patience starts anew. */
    public void restart() {
        busySince.clear();
        computed = 0;
    }

    /** Looks twice, because a task can wake one that has been looked at and then fall asleep itself. */
    public boolean isReached() {
        if (busy != null && !busy.isOfRuntime() && isBusy(busy)) {
            return false;
        }
        List<Task> toWatch = new ArrayList<>(tree.tasks());
        toWatch.removeIf(task -> task.still);
        // A runtime's own threads, such as a compiler's, matter only while one of the program's may wait for them.
        if (toWatch.stream().allMatch(task -> task.isOfRuntime() || task.inTimedWait)) {
            toWatch.removeIf(Task::isOfRuntime);
        } else {
            toWatch.sort(RUNTIME_LAST);
        }
        return isNoneBusy(toWatch)
                && (tree.tasks().stream().filter(task -> !task.still).count() < 2 || isNoneBusy(toWatch));
    }

    private boolean isNoneBusy(List<Task> tasks) {
        for (Task task : tasks) {
            if (isBusy(task)) {
                return false;
            }
        }
        return true;
    }

    /**
     * For how many hundredths of a second the task that was last seen busy has been so. It is the task's own time, so
     * that a busy machine does not count against it.
     */
    public long computed() {
        return computed;
    }

    /** Stops waiting for that task. */
    public void giveUp() {
        requireNonNull(busy).restless = true;
        restart();
    }

    private boolean isBusy(Task task) {
        if (task.still || task.restless) {
            return false;
        }
        String stat = files.reread(task.proc("task/" + task.tid + "/stat"));
        String status = stat.substring(stat.lastIndexOf(')') + 1).stripLeading();
        if (!status.startsWith("R") && !status.startsWith("D")) {
            return false;
        }
        String[] fields = status.split(" ", USER_TIME + 3);
        long used = Long.parseLong(fields[USER_TIME]) + Long.parseLong(fields[USER_TIME + 1]);
        busy = task;
        computed = task.exiting ? 0 : used - busySince.computeIfAbsent(task, unused -> used);
        return true;
    }
}
