package dev.lockstep.harness.internal.ptrace;

import static dev.lockstep.harness.internal.ptrace.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.WatchedRoot.Place;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;

/** Plans the calls that find a file by its name. */
final class NamedCalls {
    private static final int O_ACCMODE = 3;
    private static final int O_CREAT = 0x40;
    private static final int O_EXCL = 0x80;
    private static final int O_TRUNC = 0x200;
    private static final int O_APPEND = 0x400;
    private static final int O_NOFOLLOW = 0x20000;
    private static final int O_PATH = 0x200000;
    private static final int O_TMPFILE = 0x400000;
    private static final int RESOLVE_IN_ROOT = 0x10;
    private static final int AF_UNIX = 1;

    private final WatchedRoot root;
    private final RawFiles files;
    private final DescriptorCalls descriptors;
    private final Mappings mappings;
    private long handles;

    NamedCalls(WatchedRoot root, RawFiles files, DescriptorCalls descriptors, Mappings mappings) {
        this.root = root;
        this.files = files;
        this.descriptors = descriptors;
        this.mappings = mappings;
    }

    /** A call whose first argument is the name. */
    Plan plain(Call call, Op op, Flag... flags) {
        return single(call, op, CURRENT_DIRECTORY, 0, flags);
    }

    /** A call whose first arguments are a directory descriptor and a name. */
    Plan at(Call call, Op op, Flag... flags) {
        return single(call, op, call.intAt(0), 1, flags);
    }

    Plan single(Call call, Op op, int directory, int nameIndex, Flag... flags) {
        String name = call.stringAt(nameIndex);
        if (name.isEmpty() && directory != CURRENT_DIRECTORY) {
            return descriptors.use(call, op, directory);
        }
        Place place = root.locate(call.task(), directory, name, follows(flags));
        if (place.descriptor() >= 0) {
            return descriptors.use(call, op, place.descriptor());
        }
        if (!place.watched()) {
            return outside(call, name);
        }
        Operation operation = Operation.on(op, place.text(), flags);
        return op == Op.TRUNCATE ? truncating(call, operation, place) : Plan.step(call, operation);
    }

    Plan pair(Call call, Op op) {
        Place from = root.locate(call.task(), CURRENT_DIRECTORY, call.stringAt(0), false);
        return between(
                call, op, from, root.locate(call.task(), CURRENT_DIRECTORY, call.stringAt(1), false), Flag.NOFOLLOW);
    }

    Plan pairAt(Call call, Op op, Flag... flags) {
        Place from = root.locate(call.task(), call.intAt(0), call.stringAt(1), follows(flags));
        return between(call, op, from, root.locate(call.task(), call.intAt(2), call.stringAt(3), false), flags);
    }

    private Plan between(Call call, Op op, Place from, Place to, Flag... flags) {
        if (from.raw().isEmpty() || to.raw().isEmpty() || !(from.watched() || to.watched())) {
            return Plan.PASS;
        }
        if (from.watched() && !to.watched() && op == Op.LINK) {
            return new Plan.Unmodelled("gave " + root.shown(from.text()) + " a second name outside the root");
        }
        if (op == Op.LINK
                && files.lstat(from.raw()) == null
                && (from.descriptor() >= 0 || call.stringAt(1).isEmpty())) {
            // An O_TMPFILE file gets its first name.
            return Plan.step(call, Operation.on(Op.CREATE, to.text(), Flag.EXCLUSIVE));
        }
        return Plan.step(call, Operation.between(op, from.text(), to.text(), flags));
    }

    Plan openWithOptions(Call call) {
        long options = call.longAt(2);
        return (call.task().peek(options + 16) & RESOLVE_IN_ROOT) != 0
                ? unmodelled(call, call.intAt(0), "")
                : open(call, call.intAt(0), 1, (int) call.task().peek(options));
    }

    Plan open(Call call, int directory, int nameIndex, int bits) {
        EnumSet<Flag> flags = flagsOf(bits);
        String name = call.stringAt(nameIndex);
        boolean follow = !flags.contains(Flag.NOFOLLOW) && !flags.contains(Flag.EXCLUSIVE);
        Place place = root.locate(call.task(), directory, name, follow);
        if (!place.watched() || name.isEmpty()) {
            return outside(call, name);
        }
        if ((bits & O_TMPFILE) != 0) {
            return Plan.step(call, Operation.on(Op.ACCESS, place.text()));
        }
        Status status = follow ? files.stat(place.raw()) : files.lstat(place.raw());
        if (status != null && status.isPipe()) {
            return new Plan.Unmodelled("opened the FIFO " + root.shown(place.text()));
        }
        if (place.descriptor() >= 0
                && !Objects.equals(status, files.stat(call.task().proc("fd/" + place.descriptor())))) {
            return new Plan.Unmodelled("reopened a removed file through " + RawFiles.text(name));
        }
        Operation operation =
                Operation.on((bits & O_CREAT) != 0 ? Op.CREATE : Op.OPEN, place.text(), flags.toArray(Flag[]::new));
        return new Plan.Step(operation, call.registers(), result -> {
            Status opened = result < 0 ? null : files.stat(call.task().proc("fd/" + result));
            if (opened == null) {
                return Plan.plainResult(result);
            }
            // Closing an O_PATH descriptor leaves the file's fcntl locks alone.
            String identity = (bits & O_PATH) == 0 ? opened.identity() : "";
            var file = new OpenFile(handles++, identity, place.text(), (bits & O_ACCMODE) != 0);
            call.task().descriptors.put((int) result, file);
            if (flags.contains(Flag.TRUNCATE)) {
                mappings.changed(file.identity, root.shown(file.path));
            }
            return StepResult.opened(file.handle);
        });
    }

    private static EnumSet<Flag> flagsOf(int bits) {
        var flags = EnumSet.noneOf(Flag.class);
        if ((bits & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL)) {
            flags.add(Flag.EXCLUSIVE);
        }
        if ((bits & O_TRUNC) != 0) {
            flags.add(Flag.TRUNCATE);
        }
        if ((bits & O_APPEND) != 0) {
            flags.add(Flag.APPEND);
        }
        if ((bits & O_NOFOLLOW) != 0) {
            flags.add(Flag.NOFOLLOW);
        }
        return flags;
    }

    private Plan truncating(Call call, Operation operation, Place place) {
        return new Plan.Step(operation, call.registers(), result -> {
            Status status = files.stat(place.raw());
            if (status != null) {
                mappings.changed(status.identity(), root.shown(place.text()));
            }
            return Plan.plainResult(result);
        });
    }

    /** Its answer changes when another actor renames or removes the directory. */
    Plan currentDirectory(Call call) {
        Place place = root.locate(call.task(), CURRENT_DIRECTORY, "", true);
        return place.watched() ? Plan.step(call, Operation.on(Op.ACCESS, place.text())) : Plan.PASS;
    }

    Plan socket(Call call) {
        long address = call.longAt(1);
        String name = (short) call.task().peek(address) == AF_UNIX ? call.task().string(address + 2) : "";
        return name.isEmpty() ? Plan.PASS : unmodelled(call, CURRENT_DIRECTORY, name);
    }

    Plan unmodelled(Call call, int directory, String name) {
        Place place = root.locate(call.task(), directory, name, true);
        return place.watched()
                ? new Plan.Unmodelled("called " + call.syscall().label() + " on " + root.shown(place.text()))
                : Plan.PASS;
    }

    boolean exists(Call call, int directory, int nameIndex) {
        return files.stat(root.locate(call.task(), directory, call.stringAt(nameIndex), true)
                        .raw())
                != null;
    }

    // The kernel hides the memory and descriptors of a program that is not dumpable, so its names read as empty.
    private Plan outside(Call call, String name) {
        boolean hidden = name.isEmpty()
                && root.nameOf(call.task(), CURRENT_DIRECTORY) == null
                && call.task().registers() != null;
        return hidden ? new Plan.Unmodelled("ran a program that forbids inspection") : Plan.PASS;
    }

    private static boolean follows(Flag... flags) {
        return !List.of(flags).contains(Flag.NOFOLLOW);
    }
}
