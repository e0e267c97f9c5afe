package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Lives;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the schedule of one actor's processes, and finds out which of them a step has ended or changed. */
final class Liveness {
    private final String actor;
    private final ProcessTree tree;
    private final RawFiles files;
    private final Lives lives;
    private final Map<Integer, Living> living = new ConcurrentHashMap<>();
    private final Set<Long> changed = new HashSet<>();

    private record Living(Lives.Life life, int parent) {}

    Liveness(String actor, ProcessTree tree, RawFiles files, Lives lives) {
        this.actor = actor;
        this.tree = tree;
        this.files = files;
        this.lives = lives;
    }

    void started(Task task) {
        Living process = living.computeIfAbsent(
                task.pid, unused -> new Living(new Lives.Life(actor, task.lineage.keyIn(actor)), task.lineage.parent));
        lives.started(task.tid, process.life());
    }

    void changed(Task task) {
        changed.add(task.lineage.keyIn(actor));
    }

    /** Returns the keys of the processes that have ended, been collected or run another program since the last call. */
    Set<Long> takeChanged() {
        for (int process : List.copyOf(living.keySet())) {
            Living was = requireNonNull(living.get(process));
            // Init collects an orphan at once, where this JVM or a container's first process may never do so.
            if (!tree.hasProcess(process)
                    && (!tree.hasProcess(was.parent()) || files.lstat("/proc/" + process) == null)) {
                living.remove(process);
                end(was.life());
            }
        }
        Set<Long> taken = Set.copyOf(changed);
        changed.clear();
        return taken;
    }

    private void end(Lives.Life life) {
        life.gone = true;
        changed.add(life.key);
    }

    /** Returns the keys of the processes that were left. Call it once the tree has been killed. */
    Set<Long> endAll() {
        living.values().forEach(process -> end(process.life()));
        living.clear();
        return Set.copyOf(changed);
    }
}
