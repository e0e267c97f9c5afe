package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Operation.Range;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import dev.lockstep.harness.internal.trace.LockSpan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The locks that each actor may hold, so that a close or an exit has the footprint of what it releases. The kernel
 * decides who gets a lock. In doubt the table keeps an entry, which costs schedules and loses none.
 */
final class LockTable {
    /** Who waits for whom decides who gets EDEADLK. */
    private static final long WAITS = Footprint.key(0, "waits");

    private final List<Held> held = new ArrayList<>();
    private final List<LockSpan> released = new ArrayList<>();
    private final BitSet waitingHolders = new BitSet();

    /** The families do not see each other. The last two keep a program from being written while it runs (ETXTBSY). */
    enum Kind {
        FLOCK_EXCLUSIVE(Part.FLOCK_EXCLUSIVE),
        FLOCK_SHARED(Part.FLOCK_SHARED),
        FCNTL_EXCLUSIVE(Part.FCNTL_EXCLUSIVE),
        FCNTL_SHARED(Part.FCNTL_SHARED),
        RUNNING(Part.RUNNING),
        OPEN_FOR_WRITING(Part.OPEN_FOR_WRITING);

        private final Part part;

        Kind(Part part) {
            this.part = part;
        }

        static Kind of(Operation lock) {
            boolean exclusive = lock.op() == Op.LOCK_EXCLUSIVE;
            if (lock.has(Flag.FCNTL)) {
                return exclusive ? FCNTL_EXCLUSIVE : FCNTL_SHARED;
            }
            return exclusive ? FLOCK_EXCLUSIVE : FLOCK_SHARED;
        }

        private List<Kind> keptOutBy() {
            return switch (this) {
                case FLOCK_EXCLUSIVE -> List.of(FLOCK_EXCLUSIVE, FLOCK_SHARED);
                case FLOCK_SHARED -> List.of(FLOCK_EXCLUSIVE);
                case FCNTL_EXCLUSIVE -> List.of(FCNTL_EXCLUSIVE, FCNTL_SHARED);
                case FCNTL_SHARED -> List.of(FCNTL_EXCLUSIVE);
                case RUNNING -> List.of(OPEN_FOR_WRITING);
                case OPEN_FOR_WRITING -> List.of(RUNNING);
            };
        }

        private boolean isFcntl() {
            return this == FCNTL_EXCLUSIVE || this == FCNTL_SHARED;
        }

        private boolean isFlock() {
            return this == FLOCK_EXCLUSIVE || this == FLOCK_SHARED;
        }

        private boolean isExclusive() {
            return this == FLOCK_EXCLUSIVE || this == FCNTL_EXCLUSIVE;
        }
    }

    /** An open file of an actor, and the path that a timeline shows for it. */
    record Holder(long handle, Inode inode, String path) {}

    private record Held(int actor, Holder holder, Kind kind, int since, long first, long last) {
        /** What is left of it on either side of the bytes. */
        Stream<Held> without(Range bytes, int step) {
            return Stream.of(
                            new Held(actor, holder, kind, step, first, bytes.first() - 1),
                            new Held(actor, holder, kind, step, Math.max(bytes.last(), bytes.last() + 1), last))
                    .filter(part ->
                            part.first <= part.last && (part.last < bytes.first() || part.first > bytes.last()));
        }

        boolean isOn(Inode inode) {
            return holder.inode().equals(inode);
        }

        Stream<LockSpan> until(int step) {
            return kind.isFcntl() || kind.isFlock()
                    ? Stream.of(new LockSpan(actor, holder.path(), kind.isExclusive(), since, step))
                    : Stream.empty();
        }
    }

    /** One step's work on some bytes in the table: all that it touched, and the part that may wake a waiter. */
    record Change(int actor, int step, Range bytes, Footprint.Builder touched, Footprint.Builder freed) {}

    void attempt(Change change, Holder holder, Kind kind, boolean taken) {
        // flock gives up the old lock before it tries for the other mode; fcntl converts only if it can.
        if (kind.isFlock() || (kind.isFcntl() && taken)) {
            release(change, kind.isFlock(), lock -> owns(holder, kind.isFcntl(), lock) && lock.kind() != kind);
        }
        Range bytes = change.bytes();
        kind.keptOutBy()
                .forEach(other ->
                        change.touched().span(holder.inode().part(other.part), bytes.first(), bytes.last(), false));
        if (taken) {
            Held lock = new Held(change.actor(), holder, kind, change.step(), bytes.first(), bytes.last());
            touch(lock, bytes, change.touched());
            held.add(lock);
        }
    }

    /** Only a waiter that holds an fcntl lock itself can be part of a cycle. */
    void waits(Change change, boolean now) {
        boolean counts = now
                && held.stream()
                        .anyMatch(lock ->
                                lock.actor() == change.actor() && lock.kind().isFcntl());
        if (counts || waitingHolders.get(change.actor())) {
            change.touched().write(WAITS);
        }
        waitingHolders.set(change.actor(), counts);
    }

    void unlock(Change change, Operation operation, Holder holder) {
        release(change, !operation.has(Flag.PARTIAL), lock -> owns(holder, operation.has(Flag.FCNTL), lock));
    }

    /** Closing any descriptor of a file drops the process's fcntl locks on it. */
    void close(Change change, Operation operation, Holder holder) {
        release(change, false, lock -> lock.kind().isFcntl() && lock.isOn(holder.inode()));
        release(change, !operation.has(Flag.PARTIAL), lock -> lock.holder().handle() == holder.handle());
    }

    void exit(Change change, boolean wholeActor) {
        release(
                new Change(change.actor(), change.step(), Range.WHOLE, change.touched(), change.freed()),
                wholeActor,
                lock -> true);
    }

    List<LockSpan> spans(int lastStep) {
        return Stream.concat(released.stream(), held.stream().flatMap(lock -> lock.until(lastStep)))
                .distinct()
                .toList();
    }

    /** Is the same whenever the actor holds the same locks. */
    long digest(int actor) {
        return held.isEmpty()
                ? 0
                : held.stream()
                        .filter(lock -> lock.actor() == actor
                                && (lock.kind().isFcntl() || lock.kind().isFlock()))
                        .mapToLong(lock -> Footprint.key(
                                Footprint.key(lock.holder().inode().part(lock.kind().part), lock.first()), lock.last()))
                        .distinct()
                        .sum();
    }

    private static boolean owns(Holder holder, boolean fcntl, Held lock) {
        return lock.isOn(holder.inode())
                && (fcntl
                        ? lock.kind().isFcntl()
                        : lock.kind().isFlock() && lock.holder().handle() == holder.handle());
    }

    private void release(Change change, boolean surely, Predicate<Held> which) {
        Range bytes = change.bytes();
        for (Held lock : List.copyOf(held)) {
            if (lock.actor() == change.actor()
                    && lock.first() <= bytes.last()
                    && bytes.first() <= lock.last()
                    && which.test(lock)) {
                touch(lock, bytes, change.touched());
                touch(lock, bytes, change.freed());
                if (surely) {
                    held.remove(lock);
                    lock.without(bytes, change.step()).forEach(held::add);
                    lock.until(change.step()).forEach(released::add);
                }
            }
        }
    }

    private static void touch(Held lock, Range bytes, Footprint.Builder footprint) {
        long resource = lock.holder().inode().part(lock.kind().part);
        long first = Math.max(lock.first(), bytes.first());
        long last = Math.min(lock.last(), bytes.last());
        if (lock.kind().isExclusive()) {
            footprint.span(resource, first, last, false);
        }
        footprint.span(resource, first, last, true);
    }
}
