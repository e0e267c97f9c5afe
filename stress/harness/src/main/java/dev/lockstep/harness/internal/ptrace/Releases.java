package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plans the calls that close descriptors. One is a step only if it gives up a lock, so the children of a shell that
 * holds a lock come and go unseen, and the last of them to let go releases it.
 */
final class Releases {
    private static final int ONLY_MARK_CLOSE_ON_EXEC = 4;
    private static final int O_CLOEXEC = 0x80000;
    private static final Pattern OPEN_FLAGS = Pattern.compile("flags:\\s*([0-7]+)");

    private final ProcessTree tree;
    private final RawFiles files;

    Releases(ProcessTree tree, RawFiles files) {
        this.tree = tree;
        this.files = files;
    }

    Plan close(Call call) {
        return closing(call, descriptor -> descriptor == call.intAt(0));
    }

    Plan closeRange(Call call) {
        long first = Integer.toUnsignedLong(call.intAt(0));
        long last = Integer.toUnsignedLong(call.intAt(1));
        return call.hasBit(2, ONLY_MARK_CLOSE_ON_EXEC)
                ? Plan.PASS
                : onSuccess(call, descriptor -> descriptor >= first && descriptor <= last, () -> {});
    }

    private Plan closing(Call call, IntPredicate closed) {
        Operation release = release(call.task(), closed);
        if (release == null) {
            return new Plan.Pass(() -> call.task().descriptors.close(closed));
        }
        return new Plan.Step(release, call.registers(), result -> {
            call.task().descriptors.close(closed);
            return StepResult.OK;
        });
    }

    /** {@code dup2} closes the descriptor that it replaces. */
    Plan replace(Call call) {
        DescriptorTable table = call.task().descriptors;
        OpenFile source = table.get(call.intAt(0));
        int target = call.intAt(1);
        if (call.intAt(0) == target || (source == null && table.get(target) == null)) {
            return Plan.PASS;
        }
        return onSuccess(call, descriptor -> descriptor == target, () -> {
            if (source != null) {
                table.put(target, source);
            }
        });
    }

    private Plan onSuccess(Call call, IntPredicate closed, Runnable afterwards) {
        Operation release = release(call.task(), closed);
        var follow = new Plan.Follow(result -> {
            if (result >= 0) {
                call.task().descriptors.close(closed);
                afterwards.run();
            }
        });
        if (release == null) {
            return follow;
        }
        return new Plan.Step(release, call.registers(), result -> {
            follow.bookkeeping().accept(result);
            return Plan.plainResult(result);
        });
    }

    /** @param loading the plan for reading the program, which may itself be under the root */
    Plan exec(Call call, Plan loading, boolean programExists) {
        Operation release =
                programExists ? release(call.task(), descriptor -> closesOnExec(call.task(), descriptor)) : null;
        if (release == null) {
            return loading;
        }
        // Partial, because an exec that fails closes nothing.
        return loading instanceof Plan.Pass
                ? Plan.step(call, Operation.onHandle(release.op(), release.path(), release.handle(), Flag.PARTIAL))
                : new Plan.Unmodelled("gave up a lock by running a program that is under the root");
    }

    /** Forgets the descriptors that an exec has closed. */
    static void executed(Task task) {
        if (!task.descriptors.select(descriptor -> true).isEmpty()) {
            List<Integer> open = RawFiles.descriptorsOf(task.tid);
            task.descriptors.close(descriptor -> !open.contains(descriptor));
        }
    }

    Plan exit(Call call) {
        Task task = call.task();
        Operation release = release(task, descriptor -> true);
        if (release == null) {
            return new Plan.Pass(() -> ending(task));
        }
        boolean last = tree.tasks().stream().allMatch(other -> other.pid == task.pid || other.exiting);
        return new Plan.Step(last ? Operation.exit() : release, call.registers(), result -> {
            ending(task);
            return StepResult.OK;
        });
    }

    /** Whether the end of this task's process gives up a lock. */
    boolean holdsLastReference(Task task) {
        return release(task, descriptor -> true) != null;
    }

    void ending(Task task) {
        task.descriptors.close(descriptor -> true);
        tree.tasks().stream().filter(other -> other.pid == task.pid).forEach(other -> other.exiting = true);
    }

    private @Nullable Operation release(Task task, IntPredicate closed) {
        DescriptorTable table = task.descriptors;
        List<OpenFile> released = table.select(closed).stream()
                .filter(file -> table.hasProcessLock(file) || (file.isLocked() && !survives(file, table, closed)))
                .toList();
        if (released.size() != 1) {
            return released.isEmpty() ? null : Operation.exit(Flag.PARTIAL);
        }
        OpenFile file = released.get(0);
        boolean partial = (file.isLocked() && survives(file, table, closed)) || othersLockRanges(task, file);
        return partial
                ? Operation.onHandle(Op.CLOSE, file.path, file.handle, Flag.PARTIAL)
                : Operation.onHandle(Op.CLOSE, file.path, file.handle);
    }

    /** Whether the actor may have fcntl locks on the file that are not this process's own. */
    boolean othersLockRanges(Task task, OpenFile file) {
        return tree.tasks().stream()
                .anyMatch(other -> (other.pid != task.pid && other.descriptors.hasProcessLock(file))
                        || other.descriptors.select(descriptor -> true).stream()
                                .anyMatch(open -> open.rangeLocked && open.identity.equals(file.identity)));
    }

    private boolean survives(OpenFile file, DescriptorTable closing, IntPredicate closed) {
        return tree.tasks().stream()
                .map(task -> task.descriptors)
                .distinct()
                .anyMatch(table -> table.select(table.equals(closing) ? closed.negate() : descriptor -> true)
                        .contains(file));
    }

    private boolean closesOnExec(Task task, int descriptor) {
        var flags = OPEN_FLAGS.matcher(files.read(task.proc("fdinfo/" + descriptor)));
        return flags.find() && (Long.parseLong(flags.group(1), 8) & O_CLOEXEC) != 0;
    }
}
