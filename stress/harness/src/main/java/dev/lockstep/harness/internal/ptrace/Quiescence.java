package dev.lockstep.harness.internal.ptrace;

import java.time.Duration;

/**
 * Tells when a tree has come to rest: each task is held by the driver or asleep in the kernel. Only then is the set of
 * waiting calls the same in every run, whichever side of a pipeline the kernel ran first.
 */
final class Quiescence {
    /** A task that computes for longer is no longer waited for. If it then touches the root, replays diverge. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final ProcessTree tree;
    private final RawFiles files;

    Quiescence(ProcessTree tree, RawFiles files) {
        this.tree = tree;
        this.files = files;
    }

    /** Looks twice, because a task can wake one that has been looked at and then fall asleep itself. */
    boolean isReached(long lastEventNanos) {
        boolean outOfPatience = System.nanoTime() - lastEventNanos > PATIENCE.toNanos();
        for (int look = 0; look < 2; look++) {
            for (Task task : tree.tasks()) {
                if (!task.still && !task.restless && isBusy(task)) {
                    if (!outOfPatience || task.exiting) {
                        return false;
                    }
                    task.restless = true;
                }
            }
        }
        return true;
    }

    /** Whether a process other than this one will move with no help: it computes, or it is in {@code sleep}. */
    boolean hasMoverBesides(int pid) {
        return tree.tasks().stream()
                .filter(task -> task.tid == task.pid && task.pid != pid && !task.still)
                .anyMatch(task -> isBusy(task) || isInTimedSleep(task));
    }

    private boolean isBusy(Task task) {
        String stat = files.read(task.proc("task/" + task.tid + "/stat"));
        int state = stat.lastIndexOf(')') + 2;
        return state > 1 && (stat.charAt(state) == 'R' || stat.charAt(state) == 'D');
    }

    private boolean isInTimedSleep(Task task) {
        String call = files.read(task.proc("syscall"));
        // It may have woken since it was seen asleep.
        return call.startsWith("running")
                || call.startsWith(Syscall.NANOSLEEP.number + " ")
                || call.startsWith(Syscall.CLOCK_NANOSLEEP.number + " ");
    }
}
