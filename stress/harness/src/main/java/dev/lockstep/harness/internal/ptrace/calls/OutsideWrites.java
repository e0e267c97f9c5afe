package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides on the calls that change a file outside the root. They are steps once a search has seen that it matters when. */
final class OutsideWrites {
    private static final Operation CHANGE =
            Operation.gate("to change a file outside the root").with(Flag.STAMPS);

    private final RawFiles files;
    private final OutsideUses outside;
    private final Supplier<Dialect> dialect;
    private final Set<Task> waiting = new HashSet<>();

    /** Writes to one file with nothing to tell between them are one step. */
    private @Nullable String beingWritten;

    OutsideWrites(RawFiles files, OutsideUses outside, Supplier<Dialect> dialect) {
        this.files = files;
        this.outside = outside;
        this.dialect = dialect;
    }

    /** Adds to the handling of a call that makes, changes or removes what has this name. */
    Handling byName(Call call, String raw, Handling.Follow handling) {
        Status before = files.lstat(raw);
        // Opening a FIFO may wait, which no step does.
        if (!outside.holdsData(raw) || (before != null && before.isPipe())) {
            return handling;
        }
        LongConsumer bookkeeping = handling.bookkeeping().andThen(result -> {
            if (!Errno.failed(result)) {
                outside.changed(files.lstat(raw));
            }
        });
        return areSteps() ? step(call, bookkeeping) : new Handling.Follow(bookkeeping);
    }

    /** Decides on a change through a descriptor, which has this name. */
    Handling through(Call call, int descriptor, String raw) {
        Status file = fileBehind(call, descriptor, raw);
        if (file == null) {
            somethingElse();
            return Handling.PASS;
        }
        if (!areSteps() || (file.identity().equals(beingWritten) && !waiting.contains(call.task()))) {
            return new Handling.Pass(() -> outside.changed(file));
        }
        waiting.add(call.task());
        return step(call, result -> {
            waiting.remove(call.task());
            beingWritten = file.identity();
            outside.changed(file);
        });
    }

    /** Makes the step of a call that copies from a watched file to a descriptor, which has this name. */
    Handling copying(Call call, Operation read, int descriptor, String raw) {
        Status file = fileBehind(call, descriptor, raw);
        return file == null
                ? Handling.step(call, read)
                : new Handling.Step(read.with(Flag.STAMPS), call.registers(), Handling::plainResult)
                        .then(result -> outside.changed(file));
    }

    /** Whether the search orders the looks at this name, which is a directory or may become one. */
    boolean isSharedFolder(String raw) {
        if (!dialect.get().has(Dialect.Option.FOLDERS)) {
            return false;
        }
        Status file = files.lstat(raw);
        return file == null || file.isDirectory();
    }

    boolean canBeCutShort() {
        return dialect.get().powerLoss().isPresent();
    }

    /** The actor has done something that shows, so its next write is a step again. */
    void somethingElse() {
        beingWritten = null;
    }

    private @Nullable Status fileBehind(Call call, int descriptor, String raw) {
        Status file = outside.holdsData(raw) ? files.stat(call.task().proc("fd/" + descriptor)) : null;
        return file == null || file.isPipe() ? null : file;
    }

    private boolean areSteps() {
        return dialect.get().has(Dialect.Option.OUTSIDE);
    }

    private static Handling step(Call call, LongConsumer bookkeeping) {
        return new Handling.Step(CHANGE, call.registers(), result -> StepResult.OK).then(bookkeeping);
    }
}
