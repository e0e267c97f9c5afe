package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.Objects;

/** Decides on the calls that work on an open file. */
final class DescriptorCalls {
    private static final int MAP_SHARED = 1;
    private static final int PROT_WRITE = 2;
    private static final int SEEK_CUR = 1;
    private static final int SEEK_END = 2;
    private static final int FICLONE = 0x40049409;
    private static final int FICLONERANGE = 0x4020940d;
    private static final int FIONREAD = 0x541b;
    private static final int TERMINAL_REQUESTS = 0x54;
    private static final int REQUEST_WRITES = 0x40000000;
    private static final int FIEMAP = 0xc020660b;

    private final WatchedRoot root;
    private final RawFiles files;
    private final OutsideUses outside;
    private final OutsideWrites writes;

    DescriptorCalls(WatchedRoot root, RawFiles files, OutsideUses outside, OutsideWrites writes) {
        this.writes = writes;
        this.root = root;
        this.files = files;
        this.outside = outside;
    }

    Handling use(Call call, Op op, int descriptor) {
        OpenFile file = call.task().descriptors.get(descriptor);
        if (file == null) {
            String name = nameOf(call, descriptor);
            Handling handling = unknown(call, descriptor, name, op == Op.LIST ? Access.LIST : Access.LOOK);
            boolean changes = op == Op.WRITE || op == Op.TRUNCATE || op == Op.SETATTR;
            return changes && handling instanceof Handling.Pass ? writes.through(call, descriptor, name) : handling;
        }
        return takingRoom(call, file, file.step(op));
    }

    /** Once a file has met a full disk, it gets no more room. */
    private static Handling takingRoom(Call call, OpenFile file, Operation operation) {
        boolean needsRoom = operation.op() == Op.WRITE || call.syscall() == Syscall.FALLOCATE;
        if (!needsRoom || !file.description.diskFull) {
            return Handling.step(call, operation);
        }
        return file.description.cutShort
                ? new Handling.Refuse(Errno.ENOSPC, () -> file.description.cutShort = false)
                : new Handling.Step(operation, call.registers().skipped(-Errno.ENOSPC.number), Handling::plainResult);
    }

    /** Keeps count of where the file is read next, so that reading on is not taken for reading again. */
    Handling seek(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        boolean onlyAsks = call.intAt(2) == SEEK_CUR && call.longAt(1) == 0;
        if (file != null && !onlyAsks) {
            file.description.hasSought = true;
            file.description.place = call.longAt(1) + (call.intAt(2) == SEEK_CUR ? file.description.place : 0);
        }
        return call.intAt(2) >= SEEK_END ? use(call, Op.READ, call.intAt(0)) : Handling.PASS;
    }

    Handling copy(Call call, int from, int to) {
        OpenFile source = call.task().descriptors.get(from);
        OpenFile target = call.task().descriptors.get(to);
        Handling stranger = source == null ? unknown(call, from) : target == null ? unknown(call, to) : Handling.PASS;
        if (stranger instanceof Handling.Unmodelled) {
            return stranger;
        }
        if (source == null) {
            return use(call, Op.WRITE, to);
        }
        if (target == null) {
            String name = nameOf(call, to);
            Status into = files.stat(call.task().proc("fd/" + to));
            boolean lends = name.startsWith("socket:") || (into != null && into.isPipe());
            return writes.copying(
                    call,
                    lends && call.syscall() != Syscall.COPY_FILE_RANGE
                            ? source.step(Op.READ, Flag.LENDS)
                            : source.step(Op.READ),
                    to,
                    name);
        }
        return takingRoom(call, target, target.step(Op.WRITE).copyingFrom(source.handle));
    }

    Handling control(Call call) {
        int descriptor = call.intAt(0);
        int request = call.intAt(1);
        if (request == FICLONE || request == FICLONERANGE) {
            return copy(
                    call, request == FICLONE ? call.intAt(2) : (int) call.task().peek(call.longAt(2)), descriptor);
        }
        if (request == FIONREAD || request == FIEMAP) {
            return use(call, Op.READ, descriptor);
        }
        if ((request >> 8 & 0xff) == TERMINAL_REQUESTS) {
            return Handling.PASS;
        }
        return (request & REQUEST_WRITES) == 0 ? use(call, Op.STAT, descriptor) : unmodelled(call, descriptor);
    }

    Handling map(Call call) {
        int descriptor = call.intAt(4);
        OpenFile file = call.task().descriptors.get(descriptor);
        if (file == null) {
            String name = nameOf(call, descriptor);
            return call.hasBit(3, MAP_SHARED)
                            && call.hasBit(2, PROT_WRITE)
                            && root.isBeside(name)
                            && writes.canBeCutShort()
                    ? new Handling.Unmodelled(
                            "mapped a file beside the root, and a power cut cannot come between its stores")
                    : unknown(call, descriptor, name, Access.LOOK);
        }
        if (!call.hasBit(3, MAP_SHARED)) {
            return Handling.step(call, file.step(Op.READ, Flag.MAPS));
        }
        Task task = call.task();
        if (!task.descriptors.stopsAtEveryCall && !task.lineage.hasThreads) {
            return new Handling.Swap(task.addingFilter(call.registers(), SeccompFilter.MAPPER), result -> {
                task.descriptors.stopsAtEveryCall = true;
                return call.registers().rewound();
            });
        }
        // The protection asked for now does not matter: mprotect can add writing later.
        Operation map = file.writable
                ? file.step(Op.READ, Flag.SHARES, Flag.WRITABLE, Flag.SINCE_VERSION_2)
                : file.step(Op.READ, Flag.SHARES);
        return new Handling.Step(map, call.registers(), Handling::plainResult).then(start -> {
            if (!Errno.failed(start)) {
                task.descriptors.map(start, call.longAt(1), call.longAt(5), file);
            }
        });
    }

    static Handling duplicate(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        if (file == null) {
            return Handling.PASS;
        }
        return new Handling.Follow(result -> {
            if (result >= 0) {
                call.task().descriptors.put((int) result, file);
            }
        });
    }

    Handling unmodelled(Call call, int descriptor) {
        OpenFile file = call.task().descriptors.get(descriptor);
        return file == null
                ? unknown(call, descriptor)
                : new Handling.Unmodelled(
                        "made an unknown " + call.syscall().label() + " call on " + root.shown(file.path));
    }

    /** A descriptor that no step opened, and that no step brought in, is private unless its file is watched. */
    Handling unknown(Call call, int descriptor) {
        return unknown(call, descriptor, Access.LOOK);
    }

    Handling unknown(Call call, int descriptor, Access access) {
        return unknown(call, descriptor, nameOf(call, descriptor), access);
    }

    private String nameOf(Call call, int descriptor) {
        return Objects.toString(descriptor < 0 ? null : root.nameOf(call.task(), descriptor), "");
    }

    private Handling unknown(Call call, int descriptor, String name, Access access) {
        if (!name.startsWith("/")) {
            return Handling.PASS;
        }
        if (!root.watches(name)) {
            return access == Access.LIST && name.equals("/proc")
                    ? new Handling.Unmodelled("listed the processes in /proc, which shows the other actors")
                    : outside.looking(name, access);
        }
        Status status = files.stat(call.task().proc("fd/" + descriptor));
        if (status == null || status.links() == 0 || status.isPipe()) {
            return Handling.PASS;
        }
        return new Handling.Unmodelled("used a file under the root that it had not opened there");
    }
}
