package dev.lockstep.harness.internal.ptrace.calls;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.Place;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Decides on the calls that find a file by its name, other than opening it. */
final class NamedCalls {
    private static final Set<Op> CHANGES =
            EnumSet.of(Op.CREATE, Op.MKDIR, Op.SYMLINK, Op.DELETE, Op.SETATTR, Op.TRUNCATE);

    private static final Set<Op> ON_FOLDERS = EnumSet.of(Op.MKDIR, Op.STAT, Op.ACCESS);

    private final WatchedRoot root;
    private final RawFiles files;
    private final DescriptorCalls descriptors;
    private final Handovers handovers;
    private final ProcFiles proc;
    private final OutsideUses outside;
    private final OutsideWrites writes;

    NamedCalls(
            WatchedRoot root,
            RawFiles files,
            DescriptorCalls descriptors,
            Handovers handovers,
            OutsideUses outside,
            OutsideWrites writes) {
        this.writes = writes;
        this.root = root;
        this.files = files;
        this.descriptors = descriptors;
        this.handovers = handovers;
        this.proc = new ProcFiles(root, files);
        this.outside = outside;
    }

    /** A call whose first argument is the name. */
    Handling plain(Call call, Op op, Flag... flags) {
        return single(call, op, CURRENT_DIRECTORY, 0, flags);
    }

    /** A call whose first arguments are a directory descriptor and a name. */
    Handling at(Call call, Op op, Flag... flags) {
        return single(call, op, call.intAt(0), 1, flags);
    }

    Handling single(Call call, Op op, int directory, int nameIndex, Flag... flags) {
        String name = call.stringAt(nameIndex);
        if (name.isEmpty() && directory != CURRENT_DIRECTORY) {
            return descriptors.use(call, op, directory);
        }
        Place place = root.locate(call.task(), directory, name, follows(flags));
        if (place.descriptor() >= 0) {
            return descriptors.use(call, op, place.descriptor());
        }
        if (place.watched()
                || (ON_FOLDERS.contains(op) && root.isBeside(place.raw()) && writes.isSharedFolder(place.raw()))) {
            return Handling.step(call, place.step(op, flags));
        }
        if (op == Op.READLINK && ProcFiles.holds(place.raw())) {
            return proc.readLink(call, place.raw());
        }
        if (op == Op.STAT) {
            outside.lookedAtTimes(() -> files.lstat(place.raw()));
        }
        if (op == Op.MKDIR && !name.isEmpty()) {
            return writes.byName(call, place.raw(), outside.making(place.raw()));
        }
        return unwatched(call, name, place, CHANGES.contains(op));
    }

    Handling pair(Call call, Op op) {
        Place from = root.locate(call.task(), CURRENT_DIRECTORY, call.stringAt(0), false);
        return between(
                call, op, from, root.locate(call.task(), CURRENT_DIRECTORY, call.stringAt(1), false), Flag.NOFOLLOW);
    }

    Handling pairAt(Call call, Op op, Flag... flags) {
        Place from = root.locate(call.task(), call.intAt(0), call.stringAt(1), follows(flags));
        return between(call, op, from, root.locate(call.task(), call.intAt(2), call.stringAt(3), false), flags);
    }

    private Handling between(Call call, Op op, Place from, Place to, Flag... flags) {
        if (from.raw().isEmpty() || to.raw().isEmpty()) {
            return Handling.PASS;
        }
        int descriptor =
                call.syscall() == Syscall.LINKAT && call.stringAt(1).isEmpty() ? call.intAt(0) : from.descriptor();
        OpenFile open = op == Op.LINK ? call.task().descriptors.get(descriptor) : null;
        if (open != null) {
            return linkOpenFile(call, open, from, to);
        }
        if (!from.watched() && !to.watched()) {
            return writes.byName(call, to.raw(), outside.changing(from.raw(), to.raw()));
        }
        // An O_TMPFILE file from outside the root gets its first name.
        boolean nameless = op == Op.LINK
                && files.lstat(from.raw()) == null
                && (from.descriptor() >= 0 || call.stringAt(1).isEmpty());
        if (nameless && !to.watched()) {
            return writes.byName(call, to.raw(), outside.changing(to.raw()));
        }
        Operation operation = nameless
                ? to.step(Op.CREATE, Flag.EXCLUSIVE).failingOnlyWith(IoError.EIO, IoError.ENOSPC, IoError.EACCES)
                : Operation.between(op, from.text(), to.text(), flags);
        boolean knownToVersion1 = to.inRoot() || (from.inRoot() && op == Op.RENAME);
        return new Handling.Step(
                knownToVersion1 ? operation : operation.with(Flag.SINCE_VERSION_2),
                call.registers(),
                result -> result < 0
                        ? Handling.plainResult(result)
                        : StepResult.OK.withArrivals(crossed(from, to, nameless)));
    }

    /** The file may have lost the name that it was opened by, or never have had one. */
    private Handling linkOpenFile(Call call, OpenFile file, Place from, Place to) {
        Operation link = Operation.between(
                        Op.LINK, from.watched() && files.lstat(from.raw()) != null ? from.text() : file.path, to.text())
                .through(file.handle);
        return new Handling.Step(
                        to.inRoot() ? link : link.with(Flag.SINCE_VERSION_2), call.registers(), Handling::plainResult)
                .then(result -> outside.follow(result < 0 || to.inRoot() ? null : files.lstat(to.raw())));
    }

    /** The actor runs on before the harness looks, so what has crossed the root's edge is followed from here. */
    private List<StepResult.Arrival> crossed(Place from, Place to, boolean nameless) {
        List<StepResult.Arrival> arrivals = new ArrayList<>();
        for (Place end : nameless ? List.of(to) : List.of(from, to)) {
            Status now = files.lstat(end.raw());
            if (!end.inRoot()) {
                outside.follow(now);
            } else if (nameless || !from.inRoot() || !to.inRoot()) {
                arrivals.addAll(handovers.arrived(end.raw()));
            }
        }
        return arrivals;
    }

    /** Its answer changes when another actor renames or removes the directory. */
    Handling currentDirectory(Call call) {
        Place place = root.locate(call.task(), CURRENT_DIRECTORY, "", true);
        return place.watched() ? Handling.step(call, place.step(Op.ACCESS).failingOnlyWith()) : Handling.PASS;
    }

    /** @param access what the call does to a name outside the root */
    Handling unmodelled(Call call, int directory, String name, Access access) {
        Place place = root.locate(call.task(), directory, name, true);
        return place.watched()
                ? new Handling.Unmodelled("called " + call.syscall().label() + " on " + root.shown(place.text()))
                : outside.looking(place.raw(), access);
    }

    // The kernel hides the memory and descriptors of a program that is not dumpable, so its names read as empty.
    Handling unwatched(Call call, String name, Place place, boolean changes) {
        if (name.isEmpty()) {
            boolean hidden = root.nameOf(call.task(), CURRENT_DIRECTORY) == null
                    && call.task().registers() != null;
            return hidden ? new Handling.Unmodelled("ran a program that forbids inspection") : Handling.PASS;
        }
        return changes
                ? writes.byName(call, place.raw(), outside.changing(place.raw()))
                : outside.looking(place.raw(), Access.LOOK);
    }

    private static boolean follows(Flag... flags) {
        return !List.of(flags).contains(Flag.NOFOLLOW);
    }
}
