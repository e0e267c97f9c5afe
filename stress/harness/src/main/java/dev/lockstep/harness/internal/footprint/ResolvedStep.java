package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.footprint.Footprints.Handle;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The conflict rules, applied to one step. Its paths are resolved before it runs, and its result then decides what it
 * changed. A step that failed has only read, but it has read all that could have made it fail.
 */
public final class ResolvedStep {
    private static final Set<Op> WORK_ON_NAMES =
            EnumSet.of(Op.MKDIR, Op.DELETE, Op.RENAME, Op.LINK, Op.SYMLINK, Op.READLINK);

    private static final long FREE_SPACE = Footprint.key(0, "free space");
    private static final long LARGE_FILE = 1 << 20;

    private final Footprints run;
    private final Footprints.Taker taker;
    private final Operation operation;
    private final Footprint.Builder footprint = new Footprint.Builder();
    private final Marks.At at;
    private final Holdings holdings;
    private final @Nullable Place place;
    private final @Nullable Place target;
    private final @Nullable Slice slice;
    private final List<Inode> mayChange;
    private final Map<SharedMaps.Shared, Optional<ByteBuffer>> mappedBefore = new LinkedHashMap<>(0);
    private final long met;
    private final long filesMet;
    private final long agesMet;
    private final Changes changes;
    private boolean setsAccessTime;

    ResolvedStep(Footprints run, Footprints.Taker taker, Operation operation) {
        this.run = run;
        this.taker = taker;
        this.operation = operation;
        at = new Marks.At(taker.event(), taker.actor(), footprint);
        holdings = new Holdings(run, taker, operation, footprint);
        place = locate();
        slice = Slice.of(run, operation, place);
        if (found() == Effect.Found.DIRECTORY && place != null && !run.tree.contains(place.path())) {
            // The actor runs on before the step is recorded, and may use the directory by then.
            run.outside.showed(taker.name(), place.path().toString());
        }
        target = operation.target().isEmpty() ? null : resolve(operation.target(), false);
        if (operation.has(Flag.SHARES) && place != null && place.inode() != null) {
            run.maps.add(
                    taker.actor(), place, place.inode(), run.tree.pathOf(place.inode()), operation.has(Flag.WRITABLE));
        }
        Set<Inode> changing = new LinkedHashSet<>(mayChange(place));
        changing.addAll(mayChange(target));
        for (SharedMaps.Shared map : run.maps.of(taker.actor())) {
            if (map.writable()) {
                mappedBefore.put(map, map.bytes());
                changing.add(map.inode());
            }
        }
        mayChange = List.copyOf(changing);
        mayChange.forEach(run.tree::audit);
        if (run.recorder != null) {
            run.recorder.before(mayChange, operation, place, target);
        }
        boolean witnessed = !mayChange.isEmpty()
                && !(mappedBefore.isEmpty() && run.witness.ignores(place) && run.witness.ignores(target));
        changes = new Changes(run, taker, operation, at, witnessed);
        var files = new Encounter(run, taker.actor(), reads(), slice);
        met = Footprint.key(files.identify(place), files.identify(target));
        filesMet = Footprint.key(files.echo(place, false), files.echo(target, false));
        agesMet = Footprint.key(files.echo(place, true), files.echo(target, true));
    }

    private @Nullable Place locate() {
        if (!operation.namesAFile()) {
            return null;
        }
        Place open = run.openFiles.get(new Handle(taker.actor(), operation.handle()));
        if (open != null || operation.path().isEmpty()) {
            return open;
        }
        boolean lastNameOnly = operation.has(Flag.NOFOLLOW)
                && !operation.path().endsWith("/")
                && !operation.path().endsWith("/.");
        boolean byName = WORK_ON_NAMES.contains(operation.op()) && !operation.has(Flag.FOLLOW);
        return resolve(operation.path(), !lastNameOnly && !operation.has(Flag.EXCLUSIVE) && !byName);
    }

    private Place resolve(String path, boolean follow) {
        Place found = run.resolver.resolve(path, follow, footprint, this::followed);
        if (found.inode() != null) {
            found.inode().users.set(taker.actor());
        }
        return found;
    }

    /** Following a link reads it. */
    private void followed(Inode link) {
        if (!link.names.isEmpty()) {
            setsAccessTime |= run.marks.readCounts(taker.actor(), link);
            run.marks.read(at, link);
        }
    }

    private List<Inode> mayChange(@Nullable Place where) {
        if (where == null) {
            return List.of();
        }
        Inode inode = where.inode();
        return switch (operation.op()) {
            case WRITE, TRUNCATE, SETATTR -> inode == null ? List.of() : List.of(inode);
            case OPEN, CREATE -> {
                if (inode == null) {
                    yield operation.op() == Op.CREATE ? List.of(where.directory()) : List.of();
                }
                yield operation.has(Flag.TRUNCATE) ? List.of(inode) : List.of();
            }
            case MKDIR, SYMLINK, DELETE, RENAME, LINK ->
                inode == null ? List.of(where.directory()) : List.of(where.directory(), inode);
            default -> List.of();
        };
    }

    private boolean reads() {
        Inode inode = place == null ? null : place.inode();
        return operation.op() == Op.READ || operation.op() == Op.STAT || (inode != null && lists(inode));
    }

    /** For what the step meets besides files. */
    public Footprint.Builder also() {
        return footprint;
    }

    /** Whatever a woken waiter does next, even being killed, it can do only after the release that woke it. */
    public void followsRefusal(Footprint refused) {
        footprint.addReads(refused);
    }

    /** Whether the step may set a file's time, other than an access time. */
    public boolean mayChangeDisk() {
        return !mayChange.isEmpty() || operation.has(Flag.STAMPS) || operation.has(Flag.NAMELESS);
    }

    public boolean maySetAccessTime() {
        Inode inode = place == null ? null : place.inode();
        return setsAccessTime
                || (inode != null
                        && (operation.op() == Op.READ || operation.op() == Op.READLINK || lists(inode))
                        && run.marks.readCounts(taker.actor(), inode));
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
    public Effect after(StepResult result, Stretch stretch, boolean injected, boolean ended, boolean noted) {
        Inode inode = place == null ? null : place.inode();
        if (place != null && inode != null) {
            recordReads(inode, result.tookEffect());
        }
        if (target != null && target.inode() != null) {
            readWhatGuardsItsName(target.inode());
        }
        if (place != null && result.tookEffect()) {
            inode = changes.record(place, target, slice);
        }
        long mapsMet = recordMaps();
        recordSpace();
        mayChange.forEach(run.tree::accept);
        recordSpace();
        if (run.recorder != null) {
            recordForACut(run.recorder, result, inode);
        }
        run.marks.stampOutside(at, run.outside.changes().take(taker.name()));
        if (noted) {
            run.marks.note(at);
        }
        holdings.begin();
        if (place != null && inode != null) {
            holdings.record(new Place(place.path(), place.directory(), inode), result, injected);
        }
        result.interpreters().forEach(path -> recordInterpreter(resolve(path, true), result));
        result.arrivals().forEach(this::recordArrival);
        Footprint freed = holdings.finish(result, stretch.threadEnded(), ended);
        if (operation.has(Flag.PROCESS)) {
            footprint.read(operation.handle());
        }
        stretch.lives().forEach(footprint::update);
        run.witness.stepped(changes.changedDisk() || noted, ended, footprint);
        boolean outside = recordIfOutside(place);
        outside |= recordIfOutside(target);
        long residue = run.residue.digest(taker.actor()) + run.locks.digest(taker.actor());
        var echo = new Effect.Echo(filesMet + mapsMet, agesMet + mapsMet, residue);
        return new Effect(footprint.build(), freed, met, echo, changes.changedDisk(), outside, found());
    }

    private Effect.Found found() {
        if (place == null || place.inode() == null) {
            return Effect.Found.NOTHING;
        }
        return place.inode().isDirectory ? Effect.Found.DIRECTORY : Effect.Found.FILE;
    }

    private void recordForACut(Recorder recorder, StepResult result, @Nullable Inode inode) {
        if (result.tookEffect() && operation.op() == Op.SYNC) {
            recorder.synced(taker, operation, inode, footprint);
        } else if (result.tookEffect() && operation.has(Flag.NAMELESS) && inode != null) {
            recorder.madeNameless(inode, Path.of(result.reachedAt()));
        }
        if (!mayChange.isEmpty()) {
            // After a step that failed, only a map can have been written.
            recorder.changed(taker, result.tookEffect() ? operation : Operation.gate("failed"), mayChange, footprint);
        }
    }

    /** Call it before and after the tree learns the new sizes. Making every write conflict would undo the reduction. */
    private void recordSpace() {
        if (operation.has(Flag.SPACE)) {
            footprint.read(FREE_SPACE);
        } else if (changes.changedDisk()
                && mayChange.stream().anyMatch(inode -> inode.fingerprint.number("size") >= LARGE_FILE)) {
            footprint.update(FREE_SPACE);
        }
    }

    /** Returns a hash of what the actor may have read in its shared maps. */
    private long recordMaps() {
        long versions = 0;
        for (SharedMaps.Shared map : run.maps.of(taker.actor())) {
            footprint.read(map.inode().part(Part.CONTENTS));
            versions += map.inode().version;
        }
        mappedBefore.forEach((map, before) -> {
            if (before.isEmpty() || !before.equals(map.bytes())) {
                changes.changeContents(map.place(), map.inode());
            }
        });
        return versions;
    }

    private boolean recordIfOutside(@Nullable Place where) {
        if (where == null || run.tree.contains(where.path())) {
            return false;
        }
        boolean locks = operation.op() == Op.LOCK_SHARED || operation.op() == Op.LOCK_EXCLUSIVE;
        Outside.Access looked = operation.op() == Op.LIST ? Outside.Access.LIST : Outside.Access.LOOK;
        Outside.Access changed = operation.op() == Op.MKDIR ? Outside.Access.MAKE : Outside.Access.CHANGE;
        if (!where.path().startsWith("/dev/null")) {
            run.outside.used(
                    taker.name(), where.path().toString(), changes.changedDisk() || locks ? changed : looked, true);
        }
        return true;
    }

    private boolean lists(Inode inode) {
        return inode.isDirectory
                && (operation.op() == Op.READ || (operation.op() == Op.LIST && !operation.has(Flag.OPENS_ONLY)));
    }

    private void recordReads(Inode inode, boolean succeeded) {
        if (slice != null && succeeded) {
            recordReadsOf(slice);
            return;
        }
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
        if (operation.op() == Op.LINK && operation.handle() != Operation.NO_HANDLE) {
            // A file that has lost its last name can get no other.
            footprint.read(inode.part(Part.LINK_COUNT));
        }
        if (operation.op() == Op.DELETE) {
            readWhatGuardsItsName(inode);
        }
        Place source = run.openFiles.get(new Handle(taker.actor(), operation.source()));
        if (source != null && source.inode() != null) {
            readContents(source.inode(), succeeded);
        }
    }

    private void recordReadsOf(Slice bytes) {
        bytes.read(footprint);
        if (operation.op() == Op.READ) {
            run.marks.read(at, bytes.inode());
            run.marks.slice(at, bytes.inode(), false);
        }
    }

    private void readContents(Inode inode, boolean succeeded) {
        footprint.read(inode.part(Part.CONTENTS));
        if (succeeded) {
            run.marks.read(at, inode);
        }
        if (succeeded && lists(inode) && !operation.has(Flag.SORTS)) {
            run.marks.list(inode);
        }
        if (succeeded && operation.has(Flag.LENDS)) {
            run.loans.lend(inode, taker.actor());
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

    private void recordInterpreter(Place file, StepResult result) {
        Inode inode = file.inode();
        if (inode != null && !inode.foreign) {
            footprint.read(inode.part(Part.PERMISSIONS));
            readContents(inode, result.tookEffect());
            holdings.recordInterpreter(file, result);
        }
    }

    private void recordArrival(StepResult.Arrival arrival) {
        Place file = resolve(arrival.path(), false);
        if (file.inode() != null) {
            holdings.recordArrival(file, arrival);
        }
    }
}
