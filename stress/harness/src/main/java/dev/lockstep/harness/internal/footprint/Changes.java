package dev.lockstep.harness.internal.footprint;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.footprint.Inode.Part;
import dev.lockstep.harness.internal.footprint.Marks.Cause;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one step that has taken effect changes: in its footprint, in the tree, and in the marks. */
final class Changes {
    private final Footprints run;
    private final Footprints.Taker taker;
    private final Operation operation;
    private final Marks.At at;
    private final Footprint.Builder footprint;
    private final boolean witnessed;
    private boolean changedDisk;

    /** @param witnessed whether an invariant that looks after each step can see the changes */
    Changes(Footprints run, Footprints.Taker taker, Operation operation, Marks.At at, boolean witnessed) {
        this.run = run;
        this.taker = taker;
        this.operation = operation;
        this.at = at;
        this.witnessed = witnessed;
        footprint = at.footprint();
    }

    boolean changedDisk() {
        return changedDisk;
    }

    /** Returns the inode that the step ended up with. */
    @Nullable
    Inode record(Place where, @Nullable Place target, @Nullable Slice slice) {
        Inode inode = where.inode();
        switch (operation.op()) {
            case OPEN, CREATE -> {
                if (inode == null && operation.op() == Op.CREATE) {
                    return create(where);
                } else if (inode != null && operation.has(Flag.TRUNCATE)) {
                    changeContents(where, inode);
                }
            }
            case ACCESS -> {
                return operation.has(Flag.NAMELESS) ? createNameless(where) : inode;
            }
            case MKDIR, SYMLINK -> {
                return create(where);
            }
            case DELETE -> changeNames(List.of(where));
            case RENAME -> changeNames(List.of(where, requireNonNull(target)));
            case LINK -> {
                if (inode != null) {
                    run.tree.linked(inode, requireNonNull(target).path());
                    changeLinkCount(inode);
                }
                changeNames(List.of(requireNonNull(target)));
            }
            case WRITE, TRUNCATE -> {
                if (slice != null) {
                    slice.write(taker.actor(), ownVersion(), footprint);
                    run.marks.slice(at, slice.inode(), true);
                    written(where, slice.inode());
                } else if (inode != null) {
                    changeContents(where, inode);
                }
            }
            case SETATTR -> {
                if (inode != null) {
                    setAttributes(where, inode);
                }
            }
            default -> {}
        }
        return inode;
    }

    private void setAttributes(Place where, Inode inode) {
        Slice.changeAllOf(inode, footprint);
        footprint.write(inode.part(Part.PERMISSIONS));
        Fingerprint now = now(where, inode);
        if (!inode.fingerprint.isSameButForCtime(now)) {
            edit(inode);
        }
        change(inode, Cause.SET);
        run.attributesWereSet = true;
        if (now.isExecutable()
                && !inode.fingerprint.isExecutable()
                && inode.writers.stream().anyMatch(writer -> writer != taker.actor())) {
            run.needs.add(Dialect.Option.CLOSES);
        }
    }

    void changeContents(Place where, Inode inode) {
        Slice.changeAllOf(inode, footprint);
        written(where, inode);
    }

    private void written(Place where, Inode inode) {
        // Many locks empty a file that is empty already, at each try.
        if (!operation.has(Flag.TRUNCATE) || inode.fingerprint.number("size") > 0 || inode.names.isEmpty()) {
            edit(inode);
        }
        change(inode, Cause.WRITTEN);
        if (inode.mappers.stream().anyMatch(mapper -> mapper != taker.actor())) {
            changedBehindAnother(where, "mapped it with mmap");
        } else if (run.loans.areChangedBy(
                taker.actor(),
                operation,
                inode,
                () -> now(where, inode).number("size") > inode.fingerprint.number("size"))) {
            changedBehindAnother(where, "spliced it into a pipe or a socket");
        }
    }

    private Fingerprint now(Place where, Inode inode) {
        return Fingerprint.of(Objects.requireNonNullElse(run.tree.pathOf(inode), where.path()));
    }

    private void changedBehindAnother(Place where, String how) {
        String what = "changed " + run.tree.shown(where.path()) + " after another actor had " + how;
        run.gaps.accept(new Gap(Gap.Kind.UNMODELLED, taker.name(), what));
    }

    private Inode createNameless(Place directory) {
        Inode inode = run.tree.madeNameless(taker);
        run.residue.made(taker.actor(), directory, inode);
        run.marks.stamp(at, inode, Cause.MADE);
        return inode;
    }

    private @Nullable Inode create(Place where) {
        changeEntry(where);
        Inode inode = run.tree.made(where, taker);
        if (inode != null) {
            run.residue.made(taker.actor(), where, inode);
            change(inode, Cause.MADE);
            run.marks.enter(at, where, inode);
        }
        return inode;
    }

    private void changeNames(List<Place> places) {
        places.forEach(this::changeEntry);
        run.tree.renamed(places, taker);
        places.stream()
                .map(Place::inode)
                .filter(Objects::nonNull)
                .forEach(inode -> run.residue.changed(taker.actor(), inode));
        for (Place where : places) {
            Inode now = run.tree.foreign(where.path());
            if (now != null) {
                run.residue.changed(taker.actor(), now);
                change(now, Cause.RENAMED);
                run.marks.enter(at, where, now);
            }
        }
    }

    private void changeEntry(Place where) {
        run.names.entry(where, true, footprint);
        footprint.update(where.directory().part(Part.CONTENTS));
        addToVersion(where.directory());
        change(where.directory(), Cause.WRITTEN);
        if (where.inode() != null) {
            changeLinkCount(where.inode());
        }
    }

    private void changeLinkCount(Inode inode) {
        footprint.update(inode.part(Part.LINK_COUNT));
        change(inode, Cause.RENAMED);
    }

    private void edit(Inode inode) {
        addToVersion(inode);
        run.residue.changed(taker.actor(), inode);
    }

    /** A sum, because changes that commute must give the same version in either order. */
    private void addToVersion(Inode inode) {
        inode.version += ownVersion();
        inode.versionBy.merge(taker.actor(), ownVersion(), Long::sum);
    }

    private long ownVersion() {
        return Footprint.key(taker.strand(), taker.nth());
    }

    private void change(Inode inode, Cause cause) {
        changedDisk = true;
        inode.changed = true;
        run.marks.stamp(at, inode, cause);
        if (witnessed) {
            run.witness.changed(inode, cause == Cause.RENAMED && operation.op() == Op.RENAME, footprint);
        }
    }
}
