package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.Place;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Decides on the calls that open a file. */
final class OpenCalls {
    private static final int O_ACCMODE = 3;
    private static final int O_CREAT = 0x40;
    static final int O_EXCL = 0x80;
    private static final int O_TRUNC = 0x200;
    private static final int O_APPEND = 0x400;
    private static final int O_DSYNC = 0x1000;
    private static final int O_NOFOLLOW = 0x20000;
    private static final int O_PATH = 0x200000;
    private static final int O_TMPFILE = 0x400000;
    private static final int RESOLVE_IN_ROOT = 0x10;
    private static final int OPEN_TREE_CLONE = 1;
    private static final int AT_SYMLINK_NOFOLLOW = 0x100;

    private final WatchedRoot root;
    private final RawFiles files;
    private final NamedCalls named;
    private final ProcFiles proc;
    private final LongSupplier handles;

    OpenCalls(WatchedRoot root, RawFiles files, NamedCalls named, LongSupplier handles) {
        this.root = root;
        this.files = files;
        this.named = named;
        this.proc = new ProcFiles(root, files);
        this.handles = handles;
    }

    Handling open(Call call, int directory, int nameIndex, int bits) {
        return open(call, directory, call.stringAt(nameIndex), bits, true);
    }

    /** With {@code RESOLVE_IN_ROOT} the directory stands for "/", also in the links on the way. */
    Handling openWithOptions(Call call) {
        int bits = (int) call.task().peek(call.longAt(2));
        if ((call.task().peek(call.longAt(2) + 16) & RESOLVE_IN_ROOT) == 0) {
            return open(call, call.intAt(0), 1, bits);
        }
        Place top = root.locate(call.task(), call.intAt(0), "", true);
        if (top.raw().equals("/")) {
            return open(call, call.intAt(0), call.stringAt(1), bits, false);
        }
        return top.watched() || root.isBelow(top.raw())
                ? new Handling.Unmodelled("called openat2 with RESOLVE_IN_ROOT on " + root.shown(top.text()))
                : named.unwatched(
                        call,
                        ".",
                        root.locate(call.task(), call.intAt(0), "./" + call.stringAt(1), true),
                        changes(bits));
    }

    /** Unless it makes a mount, it is an open with {@code O_PATH}. */
    Handling openTree(Call call) {
        if (call.hasBit(2, OPEN_TREE_CLONE)) {
            return new Handling.Unmodelled("called open_tree, after which names may lead anywhere");
        }
        String name = call.stringAt(1);
        int bits = O_PATH | (call.hasBit(2, AT_SYMLINK_NOFOLLOW) ? O_NOFOLLOW : 0);
        return open(call, call.intAt(0), name.isEmpty() ? "." : name, bits, false);
    }

    private Handling open(Call call, int directory, String name, int bits, boolean callKnownToVersion1) {
        EnumSet<Flag> flags = flagsOf(bits);
        boolean follow = !flags.contains(Flag.NOFOLLOW) && !flags.contains(Flag.EXCLUSIVE);
        Place place = root.locate(call.task(), directory, name, follow);
        if (!place.watched() || name.isEmpty()) {
            return ProcFiles.holds(place.raw())
                    ? proc.open(place.raw())
                    : named.unwatched(call, name, place, changes(bits));
        }
        if (!callKnownToVersion1) {
            flags.add(Flag.SINCE_VERSION_2);
        }
        if ((bits & O_TMPFILE) != 0) {
            flags.retainAll(Set.of(Flag.SINCE_VERSION_2, Flag.WRITABLE, Flag.DURABLE));
            flags.add(Flag.NAMELESS);
            Operation operation = place.step(Op.ACCESS, flags.toArray(Flag[]::new))
                    .failingOnlyWith(IoError.EIO, IoError.ENOSPC, IoError.EACCES, IoError.EMFILE);
            return opening(call, operation, place.text() + "/(nameless)", bits);
        }
        Status status = follow ? files.stat(place.raw()) : files.lstat(place.raw());
        if (status != null && status.isPipe() && !isOwnOutput(status)) {
            return new Handling.Unmodelled("opened the FIFO " + root.shown(place.text()));
        }
        if (place.descriptor() >= 0
                && !Objects.equals(status, files.stat(call.task().proc("fd/" + place.descriptor())))) {
            return new Handling.Unmodelled("reopened a removed file through " + RawFiles.text(name));
        }
        if (flags.contains(Flag.EXCLUSIVE)) {
            flags.add(Flag.GUARDS);
        }
        Operation operation = place.step((bits & O_CREAT) != 0 ? Op.CREATE : Op.OPEN, flags.toArray(Flag[]::new));
        return opening(call, operation, place.text(), bits);
    }

    /** A link to {@code /dev/stdout} leads here to this process's output, and for the actor to its own. */
    private boolean isOwnOutput(Status file) {
        return Stream.of("/proc/self/fd/1", "/proc/self/fd/2")
                .map(files::stat)
                .anyMatch(output -> output != null && output.identity().equals(file.identity()));
    }

    private Handling opening(Call call, Operation operation, String path, int bits) {
        return new Handling.Step(operation, call.registers(), result -> {
            Status opened = result < 0 ? null : files.stat(call.task().proc("fd/" + result));
            if (opened == null) {
                return Handling.plainResult(result);
            }
            // Closing an O_PATH descriptor leaves the file's fcntl locks alone.
            String identity = (bits & O_PATH) == 0 ? opened.identity() : "";
            var file = new OpenFile(
                    handles.getAsLong(),
                    identity,
                    path,
                    operation.has(Flag.WRITABLE),
                    operation.version() == 1 && !operation.has(Flag.NAMELESS));
            call.task().descriptors.put((int) result, file);
            file.description.durable = operation.has(Flag.DURABLE);
            return StepResult.opened(file.handle).reachedAt(call.task().proc("fd/" + result));
        });
    }

    private static boolean changes(int bits) {
        return (bits & O_TMPFILE) == 0 && (bits & (O_ACCMODE | O_CREAT | O_TRUNC)) != 0;
    }

    private static EnumSet<Flag> flagsOf(int bits) {
        var flags = EnumSet.noneOf(Flag.class);
        Map.of(
                        O_CREAT | O_EXCL,
                        Flag.EXCLUSIVE,
                        O_TRUNC,
                        Flag.TRUNCATE,
                        O_APPEND,
                        Flag.APPEND,
                        O_DSYNC,
                        Flag.DURABLE,
                        O_NOFOLLOW,
                        Flag.NOFOLLOW)
                .forEach((mask, flag) -> {
                    if ((bits & mask) == mask) {
                        flags.add(flag);
                    }
                });
        if ((bits & O_ACCMODE) != 0) {
            flags.add(Flag.WRITABLE);
        }
        return flags;
    }
}
