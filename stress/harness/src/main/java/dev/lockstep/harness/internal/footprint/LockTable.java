package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/**
 * The locks that each actor may hold, so that a close or an exit has the footprint of what it releases. The kernel
 * decides who gets a lock. In doubt the table keeps an entry, which costs schedules and loses none.
 */
final class LockTable {
    private final List<Held> held = new ArrayList<>();
    private final List<LockSpan> released = new ArrayList<>();

    private record Held(int actor, long handle, Inode inode, boolean fcntl, boolean exclusive, String path, int since) {
        LockSpan until(int step) {
            return new LockSpan(actor, path, exclusive, since, step);
        }
    }

    /** One step's work on the table: all that it touched, and the part that may wake a waiter. */
    record Change(int actor, int step, Footprint.Builder touched, Footprint.Builder freed) {}

    void attempt(Change change, Operation operation, Inode inode, String path, boolean taken) {
        boolean fcntl = operation.has(Flag.FCNTL);
        boolean exclusive = operation.op() == Op.LOCK_EXCLUSIVE;
        // flock gives up the old lock before it tries for the other mode; fcntl converts only if it can.
        if (taken || !fcntl) {
            release(change, !fcntl, lock -> owns(operation, inode, lock) && lock.exclusive() != exclusive);
        }
        change.touched().read(inode.exclusiveLock(fcntl));
        if (exclusive) {
            change.touched().read(inode.sharedLocks(fcntl));
        }
        if (taken) {
            Held lock = new Held(change.actor(), operation.handle(), inode, fcntl, exclusive, path, change.step());
            touch(lock, change.touched());
            held.add(lock);
        }
    }

    void unlock(Change change, Operation operation, Inode inode) {
        release(change, !operation.has(Flag.PARTIAL), lock -> owns(operation, inode, lock));
    }

    /** Closing any descriptor of a file drops the process's fcntl locks on it. */
    void close(Change change, Operation operation, Inode inode) {
        release(change, false, lock -> lock.fcntl() && lock.inode().equals(inode));
        release(
                change,
                !operation.has(Flag.PARTIAL),
                lock -> lock.inode().equals(inode) && lock.handle() == operation.handle());
    }

    void exit(Change change, boolean wholeActor) {
        release(change, wholeActor, lock -> true);
    }

    List<LockSpan> spans(int lastStep) {
        List<LockSpan> spans = new ArrayList<>(released);
        held.forEach(lock -> spans.add(lock.until(lastStep)));
        return spans;
    }

    private static boolean owns(Operation operation, Inode inode, Held lock) {
        return lock.inode().equals(inode)
                && lock.fcntl() == operation.has(Flag.FCNTL)
                && (lock.fcntl() || lock.handle() == operation.handle());
    }

    private void release(Change change, boolean surely, Predicate<Held> which) {
        for (Iterator<Held> locks = held.iterator(); locks.hasNext(); ) {
            Held lock = locks.next();
            if (lock.actor() == change.actor() && which.test(lock)) {
                touch(lock, change.touched());
                touch(lock, change.freed());
                if (surely) {
                    locks.remove();
                    released.add(lock.until(change.step()));
                }
            }
        }
    }

    private static void touch(Held lock, Footprint.Builder footprint) {
        if (lock.exclusive()) {
            footprint.write(lock.inode().exclusiveLock(lock.fcntl()));
        } else {
            footprint.update(lock.inode().sharedLocks(lock.fcntl()));
        }
    }
}
