package dev.lockstep.harness.internal.footprint;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Footprints.Handle;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import dev.lockstep.harness.internal.footprint.LockTable.Holder;
import dev.lockstep.harness.internal.footprint.Marks.Cause;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conflict rules, applied to one step. Its paths are resolved before it runs, and its result then decides what it
 * changed. A step that failed has only read, but it has read all that could have made it fail.
 */
public final class ResolvedStep {
    private static final Set<Op> WORK_ON_NAMES =
            EnumSet.of(Op.MKDIR, Op.DELETE, Op.RENAME, Op.LINK, Op.SYMLINK, Op.READLINK);

    private final Footprints run;
    private final Footprints.Taker taker;
    private final Operation operation;
    private final Footprint.Builder footprint = new Footprint.Builder();
    private final Marks.At at;
    private final LockTable.Change locking;
    private final @Nullable Place place;
    private final @Nullable Place target;
    private final List<Inode> mayChange;
    private final long met;
    private final boolean witnessed;
    private boolean changedDisk;

    ResolvedStep(Footprints run, Footprints.Taker taker, Operation operation) {
        this.run = run;
        this.taker = taker;
        this.operation = operation;
        at = new Marks.At(taker.step(), taker.actor(), footprint);
        locking = new LockTable.Change(taker.actor(), taker.step(), footprint, new Footprint.Builder());
        place = locate();
        target = operation.target().isEmpty() ? null : resolve(operation.target(), false);
        mayChange = Stream.of(place, target).flatMap(this::mayChange).distinct().toList();
        mayChange.forEach(run.tree::audit);
        witnessed = !mayChange.isEmpty() && !(run.witness.ignores(place) && run.witness.ignores(target));
        met = Footprint.key(identify(place), identify(target));
    }

    private @Nullable Place locate() {
        Place open = run.openFiles.get(new Handle(taker.actor(), operation.handle()));
        if (open != null || operation.path().isEmpty() || operation.op() == Op.PAUSE) {
            return open;
        }
        boolean lastNameOnly = operation.has(Flag.NOFOLLOW)
                && !operation.path().endsWith("/")
                && !operation.path().endsWith("/.");
        boolean byName = WORK_ON_NAMES.contains(operation.op()) && !operation.has(Flag.FOLLOW);
        return resolve(operation.path(), !lastNameOnly && !operation.has(Flag.EXCLUSIVE) && !byName);
    }

    private Place resolve(String path, boolean follow) {
        Place found = run.resolver.resolve(path, follow, footprint);
        if (found.inode() != null) {
            found.inode().users.set(taker.actor());
        }
        return found;
    }

    private Stream<Inode> mayChange(@Nullable Place where) {
        if (where == null) {
            return Stream.empty();
        }
        return switch (operation.op()) {
            case WRITE, TRUNCATE, SETATTR -> Stream.ofNullable(where.inode());
            case OPEN, CREATE ->
                where.inode() == null
                        ? Stream.of(where.directory()).filter(unused -> operation.op() == Op.CREATE)
                        : Stream.of(where.inode()).filter(unused -> operation.has(Flag.TRUNCATE));
            case MKDIR, SYMLINK, DELETE, RENAME, LINK ->
                Stream.concat(Stream.of(where.directory()), Stream.ofNullable(where.inode()));
            default -> Stream.empty();
        };
    }

    private long identify(@Nullable Place where) {
        if (where == null) {
            return 0;
        }
        Inode inode = where.inode();
        if (inode != null) {
            boolean reads = operation.op() == Op.READ || operation.op() == Op.STAT || lists(inode);
            return inode.foreign ? 0 : Footprint.key(inode.id, reads ? inode.version : 0);
        }
        String name = where.name().toString();
        return where.directory().foreign
                ? 0
                : Footprint.key(where.directory().id, run.names.mayBeTemporary(name) ? "" : name);
    }

    /** Whatever a woken waiter does next, even being killed, it can do only after the release that woke it. */
    public void followsRefusal(Footprint refused) {
        footprint.addReads(refused);
    }

    /** Whether the step may set a file's time, other than an access time. */
    public boolean mayChangeDisk() {
        return !mayChange.isEmpty();
    }

    public boolean maySetAccessTime() {
        Inode inode = place == null ? null : place.inode();
        return inode != null
                && (operation.op() == Op.READ || operation.op() == Op.READLINK || lists(inode))
                && run.marks.readCounts(taker.actor(), inode);
    }

    /** The number by which the kernel lists the locks on the step's file. */
    public long inodeNumber() {
        return place == null || place.inode() == null
                ? 0
                : place.inode().fingerprint.number("ino");
    }

    /**
     * Completes the footprint.
     *
     * @param injected whether the harness chose the result, so that a lock was never really tried
     * @param ended whether the actor is gone
     */
    public Effect after(StepResult result, boolean injected, boolean ended, boolean noted) {
        Inode inode = place == null ? null : place.inode();
        if (place != null && inode != null) {
            recordReads(inode, result.tookEffect());
        }
        if (target != null && target.inode() != null) {
            readWhatGuardsItsName(target.inode());
        }
        if (place != null && result.tookEffect()) {
            inode = recordChanges(place);
        }
        mayChange.forEach(run.tree::accept);
        if (operation.op() == Op.EXIT || operation.has(Flag.RELEASES)) {
            run.locks.exit(locking, false);
        }
        if (place != null && inode != null) {
            recordHolding(new Place(place.path(), place.directory(), inode), result, injected);
        }
        result.interpreters().forEach(path -> recordInterpreter(resolve(path, true), result));
        result.arrivals().forEach(this::recordArrival);
        boolean refused = result.equals(StepResult.BLOCKED) || result.equals(StepResult.WOULD_DEADLOCK);
        run.locks.waits(locking, refused && operation.waitsFor() != null);
        if (ended) {
            run.locks.exit(locking, true);
        }
        run.witness.stepped(changedDisk || noted, ended, footprint);
        boolean outside = recordIfOutside(place);
        outside |= recordIfOutside(target);
        return new Effect(footprint.build(), locking.freed().build(), met, changedDisk, outside);
    }

    private boolean recordIfOutside(@Nullable Place where) {
        if (where == null || run.tree.contains(where.path())) {
            return false;
        }
        boolean locks = operation.op() == Op.LOCK_SHARED || operation.op() == Op.LOCK_EXCLUSIVE;
        Outside.Access looked = operation.op() == Op.LIST ? Outside.Access.LIST : Outside.Access.LOOK;
        if (!where.path().startsWith("/dev/null")) {
            run.outside.used(
                    taker.name(), where.path().toString(), changedDisk || locks ? Outside.Access.CHANGE : looked, true);
        }
        return true;
    }

    private boolean lists(Inode inode) {
        return inode.isDirectory
                && (operation.op() == Op.READ || (operation.op() == Op.LIST && !operation.has(Flag.OPENS_ONLY)));
    }

    private void recordReads(Inode inode, boolean succeeded) {
        switch (operation.op()) {
            case OPEN, CREATE, ACCESS -> footprint.read(inode.part(Part.PERMISSIONS));
            case READ, READLINK -> readContents(inode, succeeded);
            case LIST -> {
                footprint.read(inode.part(Part.PERMISSIONS)).read(inode.part(Part.LINK_COUNT));
                if (lists(inode)) {
                    readContents(inode, succeeded);
                }
            }
            case STAT -> {
                footprint.read(inode.part(Part.CONTENTS)).read(inode.part(Part.PERMISSIONS));
                footprint.read(inode.part(Part.LINK_COUNT));
                run.marks.lookAtTimes(at, inode);
            }
            case WRITE, TRUNCATE, SETATTR ->
                footprint.read(inode.part(Part.CONTENTS)).read(inode.part(Part.PERMISSIONS));
            case DELETE, RENAME, LINK -> footprint.read(inode.part(Part.PERMISSIONS));
            default -> {}
        }
        if (operation.op() == Op.DELETE) {
            readWhatGuardsItsName(inode);
        }
        Place source = run.openFiles.get(new Handle(taker.actor(), operation.source()));
        if (source != null && source.inode() != null) {
            readContents(source.inode(), succeeded);
        }
    }

    private void readContents(Inode inode, boolean succeeded) {
        footprint.read(inode.part(Part.CONTENTS));
        if (succeeded) {
            run.marks.read(at, inode);
        }
        if (succeeded && lists(inode)) {
            run.marks.list(inode, operation.has(Flag.SORTS));
        }
        if (succeeded && operation.has(Flag.MAPS)) {
            inode.mappers.set(taker.actor());
        }
    }

    /** A directory can be removed or replaced only while it is empty. */
    private void readWhatGuardsItsName(Inode inode) {
        footprint.read(inode.part(Part.PERMISSIONS));
        if (inode.isDirectory) {
            footprint.read(inode.part(Part.CONTENTS));
        }
    }

    /** Returns the inode that the step ended up with. */
    private @Nullable Inode recordChanges(Place where) {
        Inode inode = where.inode();
        switch (operation.op()) {
            case OPEN, CREATE -> {
                if (inode == null && operation.op() == Op.CREATE) {
                    return create(where);
                } else if (inode != null && operation.has(Flag.TRUNCATE)) {
                    changeContents(where, inode);
                }
            }
            case MKDIR, SYMLINK -> {
                return create(where);
            }
            case DELETE -> changeNames(List.of(where));
            case RENAME -> changeNames(List.of(where, requireNonNull(target)));
            case LINK -> {
                if (inode != null) {
                    changeLinkCount(inode);
                }
                changeNames(List.of(requireNonNull(target)));
            }
            case WRITE, TRUNCATE -> {
                if (inode != null) {
                    changeContents(where, inode);
                }
            }
            case SETATTR -> {
                if (inode != null) {
                    footprint.write(inode.part(Part.CONTENTS)).write(inode.part(Part.PERMISSIONS));
                    change(inode, Cause.SET);
                }
            }
            default -> {}
        }
        return inode;
    }

    private void changeContents(Place where, Inode inode) {
        footprint.write(inode.part(Part.CONTENTS));
        change(inode, Cause.WRITTEN);
        if (inode.mappers.stream().anyMatch(mapper -> mapper != taker.actor())) {
            String what = "changed " + run.tree.shown(where.path()) + " after another actor had mapped it with mmap";
            run.gaps.accept(new Gap(Gap.Kind.UNMODELLED, taker.name(), what));
        }
    }

    private @Nullable Inode create(Place where) {
        changeEntry(where);
        Inode inode = run.tree.made(where, taker.actor());
        if (inode != null) {
            change(inode, Cause.MADE);
            run.marks.enter(at, where, inode);
        }
        return inode;
    }

    private void changeNames(List<Place> places) {
        places.forEach(this::changeEntry);
        run.tree.renamed(places, taker.actor());
        for (Place where : places) {
            Inode now = run.tree.foreign(where.path());
            if (now != null) {
                change(now, Cause.RENAMED);
                run.marks.enter(at, where, now);
            }
        }
    }

    private void changeEntry(Place where) {
        run.names.entry(where, true, footprint);
        footprint.update(where.directory().part(Part.CONTENTS));
        change(where.directory(), Cause.WRITTEN);
        if (where.inode() != null) {
            changeLinkCount(where.inode());
        }
    }

    private void changeLinkCount(Inode inode) {
        footprint.update(inode.part(Part.LINK_COUNT));
        change(inode, Cause.RENAMED);
    }

    private void change(Inode inode, Cause cause) {
        changedDisk = true;
        inode.changed = true;
        if (cause != Cause.RENAMED) {
            // A sum, because changes that commute must give the same version in either order.
            inode.version += Footprint.key(Footprint.key(1, taker.actor()), taker.nth());
        }
        run.marks.stamp(at, inode, cause);
        if (witnessed) {
            run.witness.changed(inode, cause == Cause.RENAMED && operation.op() == Op.RENAME, footprint);
        }
    }

    private void recordHolding(Place file, StepResult result, boolean injected) {
        boolean opens = result.handle() != Operation.NO_HANDLE
                && (operation.handle() == Operation.NO_HANDLE || operation.has(Flag.RUNS));
        if (opens) {
            run.openFiles.put(new Handle(taker.actor(), result.handle()), file);
        }
        if (injected) {
            return;
        }
        Holder holder = holder(opens ? result.handle() : operation.handle(), file);
        switch (operation.op()) {
            case LOCK_SHARED, LOCK_EXCLUSIVE ->
                run.locks.attempt(locking, holder, LockTable.Kind.of(operation), result.tookEffect());
            case UNLOCK -> run.locks.unlock(locking, operation, holder);
            case CLOSE -> run.locks.close(locking, operation, holder);
            default -> {}
        }
        if (operation.has(Flag.RUNS)) {
            footprint.read(holder.inode().part(Part.PERMISSIONS));
            run.locks.attempt(locking, holder, LockTable.Kind.RUNNING, opens);
        } else if (operation.has(Flag.WRITABLE) || operation.op() == Op.TRUNCATE) {
            run.locks.attempt(locking, holder, LockTable.Kind.OPEN_FOR_WRITING, opens);
        }
    }

    private void recordInterpreter(Place file, StepResult result) {
        Inode inode = file.inode();
        if (inode != null && !inode.foreign) {
            footprint.read(inode.part(Part.PERMISSIONS));
            readContents(inode, result.tookEffect());
            boolean runs = result.handle() != Operation.NO_HANDLE;
            run.locks.attempt(locking, holder(result.handle(), file), LockTable.Kind.RUNNING, runs);
        }
    }

    private void recordArrival(StepResult.Arrival arrival) {
        Place file = resolve(arrival.path(), false);
        if (file.inode() == null) {
            return;
        }
        run.openFiles.put(new Handle(taker.actor(), arrival.handle()), file);
        Holder holder = holder(arrival.handle(), file);
        arrival.locks().forEach(lock -> run.locks.attempt(locking, holder, LockTable.Kind.of(lock), true));
        if (arrival.writable()) {
            run.locks.attempt(locking, holder, LockTable.Kind.OPEN_FOR_WRITING, true);
        }
    }

    private Holder holder(long handle, Place file) {
        return new Holder(handle, requireNonNull(file.inode()), run.tree.shown(file.path()));
    }
}
