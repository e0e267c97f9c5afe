package dev.lockstep.harness.internal.footprint;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Footprints.Handle;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import dev.lockstep.harness.internal.footprint.LockTable.Holder;
import java.util.Objects;

/** What one step does to the files that its actor has open, and to the locks and futexes on them. */
final class Holdings {
    private final Footprints run;
    private final int actor;
    private final Operation operation;
    private final LockTable.Change locking;

    Holdings(Footprints run, Footprints.Taker taker, Operation operation, Footprint.Builder footprint) {
        this.run = run;
        this.actor = taker.actor();
        this.operation = operation;
        Operation.Range bytes = Objects.requireNonNullElse(operation.range(), Operation.Range.WHOLE);
        locking = new LockTable.Change(actor, taker.step(), bytes, footprint, new Footprint.Builder());
    }

    void begin() {
        if (operation.op() == Op.EXIT || operation.has(Flag.RELEASES)) {
            run.locks.exit(locking, false);
        }
    }

    /** @param injected whether the harness chose the result, so that a lock was never really tried */
    void record(Place file, StepResult result, boolean injected) {
        boolean opens = result.handle() != Operation.NO_HANDLE
                && (operation.handle() == Operation.NO_HANDLE || operation.has(Flag.RUNS));
        if (opens) {
            run.openFiles.put(new Handle(actor, result.handle()), file);
            run.loans.opened(new Handle(actor, result.handle()), operation);
            if (operation.has(Flag.WRITABLE)) {
                requireNonNull(file.inode()).writers.set(actor);
            }
        }
        if (injected) {
            return;
        }
        Holder holder = holder(opens ? result.handle() : operation.handle(), file);
        if (operation.has(Flag.FUTEX)) {
            recordFutex(holder.inode());
            return;
        }
        switch (operation.op()) {
            case LOCK_SHARED, LOCK_EXCLUSIVE ->
                run.locks.attempt(locking, holder, LockTable.Kind.of(operation), result.tookEffect());
            case UNLOCK -> run.locks.unlock(locking, operation, holder);
            case CLOSE -> run.locks.close(locking, operation, holder);
            default -> {}
        }
        if (operation.has(Flag.RUNS)) {
            locking.touched().read(holder.inode().part(Part.PERMISSIONS));
            run.locks.attempt(locking, holder, LockTable.Kind.RUNNING, opens);
        } else if (operation.has(Flag.WRITABLE) || operation.op() == Op.TRUNCATE) {
            run.locks.attempt(locking, holder, LockTable.Kind.OPEN_FOR_WRITING, opens);
        }
    }

    private void recordFutex(Inode inode) {
        if (operation.op() == Op.UNLOCK) {
            wakeFutexes(inode);
        } else {
            locking.touched().read(inode.part(Part.FUTEXES));
        }
    }

    private void wakeFutexes(Inode inode) {
        locking.touched().update(inode.part(Part.FUTEXES));
        locking.freed().update(inode.part(Part.FUTEXES));
    }

    void recordInterpreter(Place file, StepResult result) {
        boolean runs = result.handle() != Operation.NO_HANDLE;
        run.locks.attempt(locking, holder(result.handle(), file), LockTable.Kind.RUNNING, runs);
    }

    void recordArrival(Place file, StepResult.Arrival arrival) {
        run.openFiles.put(new Handle(actor, arrival.handle()), file);
        Holder holder = holder(arrival.handle(), file);
        arrival.locks().forEach(lock -> run.locks.attempt(locking, holder, LockTable.Kind.of(lock), true));
        if (arrival.writable()) {
            holder.inode().writers.set(actor);
            run.locks.attempt(locking, holder, LockTable.Kind.OPEN_FOR_WRITING, true);
        }
    }

    /** Returns what the step has freed. The kernel wakes whoever waits for a robust mutex whose owner has ended. */
    Footprint finish(StepResult result, boolean threadEnded, boolean actorEnded) {
        boolean refused = result.equals(StepResult.BLOCKED) || result.equals(StepResult.WOULD_DEADLOCK);
        run.locks.waits(locking, refused && operation.waitsFor() != null);
        if (actorEnded) {
            run.locks.exit(locking, true);
        }
        if (threadEnded || actorEnded) {
            run.maps.of(actor).forEach(map -> wakeFutexes(map.inode()));
        }
        return locking.freed().build();
    }

    private Holder holder(long handle, Place file) {
        return new Holder(handle, requireNonNull(file.inode()), run.tree.shown(file.path()));
    }
}
