package dev.lockstep.harness.internal.footprint;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.footprint.Resolver.Place;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the footprints of one run's steps. Paths are resolved before a step runs, and its result then decides what
 * it changed: a step that failed has only read.
 */
public final class Footprints {
    private static final long OBSERVER = Footprint.key(0, "observer");
    private static final Set<Op> WORK_ON_NAMES =
            EnumSet.of(Op.MKDIR, Op.DELETE, Op.RENAME, Op.LINK, Op.SYMLINK, Op.READLINK);

    private final Path root;
    private final boolean everyState;
    private final Names names = new Names();
    private final Resolver resolver;
    private final LockTable locks = new LockTable();
    private final Map<Handle, Place> openFiles = new HashMap<>();

    private record Handle(int actor, long id) {}

    /** With {@code everyState}, all steps that an invariant could see conflict with each other. */
    public Footprints(Path root, boolean everyState, Set<String> unmodelled) {
        this.root = root;
        this.everyState = everyState;
        resolver = new Resolver(root, names, unmodelled);
    }

    /** Resolves an actor's nth step, which is about to run as the given step of the trace. */
    public Resolved before(int actor, int nth, int step, Operation operation) {
        return new Resolved(actor, Footprint.key(Footprint.key(1, actor), nth), step, operation);
    }

    /** Hashes what must be the same when a step is replayed. */
    public long signature(Step step) {
        long hash = Footprint.key(Footprint.key(0, step.op().name()), step.result());
        return step.op() == Op.PAUSE
                ? Footprint.key(hash, step.path())
                : names.hash(names.hash(hash, step.path()), step.target());
    }

    public List<LockSpan> lockSpans(int lastStep) {
        return locks.spans(lastStep);
    }

    /** A step whose paths have been resolved, and whose result is not yet known. */
    public final class Resolved {
        private final Footprint.Builder footprint = new Footprint.Builder();
        private final int actor;
        private final long id;
        private final int step;
        private final Operation operation;
        private final @Nullable Place place;
        private final @Nullable Place target;

        private Resolved(int actor, long id, int step, Operation operation) {
            this.actor = actor;
            this.id = id;
            this.step = step;
            this.operation = operation;
            names.beginStep(id);
            place = locate();
            target = operation.target().isEmpty() ? null : resolver.resolve(operation.target(), false, footprint);
        }

        private @Nullable Place locate() {
            Place open = openFiles.get(new Handle(actor, operation.handle()));
            if (open != null || operation.path().isEmpty() || operation.op() == Op.PAUSE) {
                return open;
            }
            boolean lastNameOnly = operation.has(Flag.NOFOLLOW)
                    && !operation.path().endsWith("/")
                    && !operation.path().endsWith("/.");
            boolean follow = !lastNameOnly && !operation.has(Flag.EXCLUSIVE) && !WORK_ON_NAMES.contains(operation.op());
            return resolver.resolve(operation.path(), follow, footprint);
        }

        /**
         * Completes the footprint.
         *
         * @param injected whether the harness chose the result, so that a lock was never really tried
         * @param ended whether the actor is gone
         */
        public Effect after(StepResult result, boolean injected, boolean ended, boolean noted) {
            Inode inode = place == null ? null : place.inode();
            if (inode != null) {
                recordReads(inode);
            }
            if (target != null && target.inode() != null) {
                readIfDirectory(target.inode());
            }
            if (place != null && result.tookEffect()) {
                recordChanges(place, result);
            }
            boolean changedDisk = footprint.hasUpdates();
            if (everyState && (changedDisk || noted)) {
                footprint.write(OBSERVER);
            }
            var change = new LockTable.Change(actor, step, footprint, new Footprint.Builder());
            if (place != null && inode != null && !injected) {
                recordLocks(change, inode, root.relativize(place.path()).toString(), result);
            }
            if (ended || operation.op() == Op.EXIT) {
                locks.exit(change, ended);
            }
            return new Effect(
                    footprint.build(), change.freed().build(), changedDisk, isOutside(place) || isOutside(target));
        }

        private boolean isOutside(@Nullable Place where) {
            return where != null && !where.path().startsWith(root);
        }

        private void recordReads(Inode inode) {
            switch (operation.op()) {
                case OPEN, CREATE, ACCESS, TRUNCATE -> footprint.read(inode.permissions());
                case READ -> footprint.read(inode.contents());
                case STAT, LIST ->
                    footprint.read(inode.contents()).read(inode.permissions()).read(inode.linkCount());
                case DELETE -> readIfDirectory(inode);
                default -> {}
            }
            Place source = openFiles.get(new Handle(actor, operation.source()));
            if (source != null && source.inode() != null) {
                footprint.read(source.inode().contents());
            }
        }

        /** A directory can be removed or replaced only while it is empty. */
        private void readIfDirectory(Inode inode) {
            if (inode.isDirectory()) {
                footprint.read(inode.contents());
            }
        }

        private void recordChanges(Place where, StepResult result) {
            Inode inode = where.inode();
            switch (operation.op()) {
                case OPEN, CREATE -> {
                    if (inode == null && operation.op() == Op.CREATE) {
                        inode = create(where);
                    } else if (inode != null && operation.has(Flag.TRUNCATE)) {
                        footprint.write(inode.contents());
                    }
                    if (result.handle() != Operation.NO_HANDLE) {
                        openFiles.put(
                                new Handle(actor, result.handle()),
                                new Place(where.path(), where.directory(), where.name(), inode));
                    }
                }
                case MKDIR, SYMLINK -> create(where);
                case DELETE -> changeEntry(where);
                case RENAME -> {
                    changeEntry(where);
                    changeEntry(requireNonNull(target));
                }
                case LINK -> {
                    changeEntry(requireNonNull(target));
                    if (inode != null) {
                        footprint.update(inode.linkCount());
                    }
                }
                case WRITE, TRUNCATE, SETATTR -> {
                    if (inode != null) {
                        footprint.write(inode.contents());
                        if (operation.op() == Op.SETATTR) {
                            footprint.write(inode.permissions());
                        }
                    }
                }
                default -> {}
            }
        }

        private @Nullable Inode create(Place where) {
            changeEntry(where);
            return resolver.register(where.path(), id);
        }

        private void changeEntry(Place where) {
            resolver.entry(where, footprint::write);
            footprint.update(where.directory().contents());
            if (where.inode() != null) {
                footprint.update(where.inode().linkCount());
            }
        }

        private void recordLocks(LockTable.Change change, Inode inode, String path, StepResult result) {
            switch (operation.op()) {
                case LOCK_SHARED, LOCK_EXCLUSIVE ->
                    locks.attempt(change, operation, inode, path.isEmpty() ? "." : path, result.tookEffect());
                case UNLOCK -> locks.unlock(change, operation, inode);
                case CLOSE -> locks.close(change, operation, inode);
                default -> {}
            }
        }
    }
}
