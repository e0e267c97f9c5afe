package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides on the calls that close descriptors. One is a step only if it gives up a lock, or the hold that keeps a
 * program from being both run and written. So the children of a shell that holds a lock come and go unseen, and the
 * last of them to let go releases it.
 */
public final class Releases {
    private static final int ONLY_MARK_CLOSE_ON_EXEC = 4;

    private final ProcessTree tree;
    private final RawFiles files;
    private final Supplier<Dialect> dialect;

    Releases(ProcessTree tree, RawFiles files, Supplier<Dialect> dialect) {
        this.dialect = dialect;
        this.tree = tree;
        this.files = files;
    }

    Handling close(Call call) {
        return closing(call, descriptor -> descriptor == call.intAt(0));
    }

    /** A map of which a part is left stays. */
    Handling unmap(Call call) {
        List<Integer> gone = call.task().descriptors.maps.stream()
                .filter(map ->
                        map.start() >= call.longAt(0) && map.start() + map.length() <= call.longAt(0) + call.longAt(1))
                .map(DescriptorTable.SharedMap::descriptor)
                .toList();
        return gone.isEmpty() ? Handling.PASS : closing(call, gone::contains);
    }

    Handling closeRange(Call call) {
        long first = Integer.toUnsignedLong(call.intAt(0));
        long last = Integer.toUnsignedLong(call.intAt(1));
        return call.hasBit(2, ONLY_MARK_CLOSE_ON_EXEC)
                ? Handling.PASS
                : onSuccess(call, descriptor -> descriptor >= first && descriptor <= last, () -> {});
    }

    private Handling closing(Call call, IntPredicate closed) {
        Operation release = release(call.task(), closed);
        if (release == null) {
            return new Handling.Pass(() -> call.task().descriptors.close(closed));
        }
        return new Handling.Step(release, call.registers(), result -> {
            call.task().descriptors.close(closed);
            return StepResult.OK;
        });
    }

    /** {@code dup2} closes the descriptor that it replaces. */
    Handling replace(Call call) {
        DescriptorTable table = call.task().descriptors;
        OpenFile source = table.get(call.intAt(0));
        int target = call.intAt(1);
        if (call.intAt(0) == target || (source == null && table.get(target) == null)) {
            return Handling.PASS;
        }
        return onSuccess(call, descriptor -> descriptor == target, () -> {
            if (source != null) {
                table.put(target, source);
            }
        });
    }

    private Handling onSuccess(Call call, IntPredicate closed, Runnable afterwards) {
        Operation release = release(call.task(), closed);
        var follow = new Handling.Follow(result -> {
            if (result >= 0) {
                call.task().descriptors.close(closed);
                afterwards.run();
            }
        });
        if (release == null) {
            return follow;
        }
        return new Handling.Step(release, call.registers(), result -> {
            follow.bookkeeping().accept(result);
            return Handling.plainResult(result);
        });
    }

    @Nullable
    Operation atExec(Task task) {
        return release(
                task,
                descriptor -> !DescriptorTable.isReal(descriptor)
                        || DescriptorInfo.of(task, descriptor, files).closesOnExec());
    }

    /** Forgets the descriptors that an exec has closed. */
    public static void executed(Task task) {

        if (!task.descriptors.select(descriptor -> true).isEmpty()) {
            List<Integer> open = RawFiles.descriptorsOf(task.tid);
            task.descriptors.close(descriptor -> !open.contains(descriptor));
        }
    }

    Handling exit(Call call) {
        Task task = call.task();
        Operation release = release(task, descriptor -> true);
        if (release == null) {
            return new Handling.Pass(() -> ending(task));
        }
        boolean last = tree.tasks().stream().allMatch(other -> other.pid == task.pid || other.exiting);
        return new Handling.Step(
                last && release.version() == 1 ? Operation.exit() : release, call.registers(), result -> {
                    ending(task);
                    return StepResult.OK;
                });
    }

    /** Whether the end of this task's process gives up a lock. */
    public boolean holdsLastReference(Task task) {
        return release(task, descriptor -> true) != null;
    }

    void ending(Task task) {
        task.descriptors.close(descriptor -> true);
        tree.tasks().stream().filter(other -> other.pid == task.pid).forEach(other -> other.exiting = true);
    }

    private @Nullable Operation release(Task task, IntPredicate closed) {
        DescriptorTable table = task.descriptors;
        List<OpenFile> released = table.select(closed);
        released.removeIf(
                file -> !isLocked(file, table, closed) && (!holdsText(task, file) || survives(file, table, closed)));
        if (released.isEmpty()) {
            return null;
        }
        List<OpenFile> known = released.stream()
                .filter(file -> file.knownToVersion1 && isLocked(file, table, closed))
                .toList();
        if (known.size() > 1) {
            return Operation.exit(Flag.PARTIAL);
        }
        OpenFile file = (known.isEmpty() ? released : known).get(0);
        Operation close = known.isEmpty() ? file.step(Op.CLOSE, Flag.SINCE_VERSION_2) : file.step(Op.CLOSE);
        boolean partial = file.description.sent
                || ((file.isLocked() || file.writable) && survives(file, table, closed))
                || othersLockRanges(task, file);
        close = partial ? close.with(Flag.PARTIAL) : close;
        return released.size() > 1 ? close.with(Flag.RELEASES) : close;
    }

    /** Whether closing these descriptors gives up a lock on the file. */
    private boolean isLocked(OpenFile file, DescriptorTable table, IntPredicate closed) {
        return (table.hasProcessLock(file)
                        && table.select(closed.and(DescriptorTable::isReal)).contains(file))
                || (file.isLocked() && !survives(file, table, closed));
    }

    /** Whether it gives another actor ETXTBSY: it is running, or it is open for writing and could be run. */
    private boolean holdsText(Task task, OpenFile file) {
        int descriptor = task.descriptors.descriptorOf(file);
        Status status = file.writable ? files.stat(task.proc("fd/" + descriptor)) : null;
        return descriptor == DescriptorTable.PROGRAM
                || (status != null
                        && (status.isExecutableFile() || dialect.get().has(Dialect.Option.CLOSES)));
    }

    /** Whether the actor may have fcntl locks on the file that are not this process's own. */
    boolean othersLockRanges(Task task, OpenFile file) {
        return tree.tasks().stream()
                .anyMatch(other -> (other.pid != task.pid && other.descriptors.hasProcessLock(file))
                        || other.descriptors.select(descriptor -> true).stream()
                                .anyMatch(open -> open.description.rangeLocked && open.identity.equals(file.identity)));
    }

    private boolean survives(OpenFile file, DescriptorTable closing, IntPredicate closed) {
        return tree.tasks().stream()
                .map(task -> task.descriptors)
                .distinct()
                .anyMatch(table -> table.select(table.equals(closing) ? closed.negate() : descriptor -> true)
                        .contains(file));
    }
}
