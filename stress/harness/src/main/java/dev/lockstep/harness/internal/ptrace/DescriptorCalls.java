package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.ptrace.RawFiles.Status;
import java.util.Set;

/** Plans the calls that work on an open file. */
final class DescriptorCalls {
    private static final int MAP_SHARED = 1;
    private static final int FICLONE = 0x40049409;
    private static final int FICLONERANGE = 0x4020940d;
    private static final int FIONREAD = 0x541b;
    private static final int TERMINAL_REQUESTS = 0x54;
    private static final int REQUEST_WRITES = 0x40000000;
    private static final int FIEMAP = 0xc020660b;

    private final WatchedRoot root;
    private final RawFiles files;
    private final Mappings mappings;

    DescriptorCalls(WatchedRoot root, RawFiles files, Mappings mappings) {
        this.root = root;
        this.files = files;
        this.mappings = mappings;
    }

    Plan use(Call call, Op op, int descriptor) {
        OpenFile file = call.task().descriptors.get(descriptor);
        if (file == null) {
            return unknown(call, descriptor);
        }
        return change(call, file, Operation.onHandle(op, file.path, file.handle));
    }

    private Plan change(Call call, OpenFile file, Operation operation) {
        if (operation.op() != Op.WRITE && operation.op() != Op.TRUNCATE) {
            return Plan.step(call, operation);
        }
        if (file.diskFull && operation.op() == Op.WRITE) {
            return new Plan.Refuse(Errno.ENOSPC, () -> file.diskFull = false);
        }
        return new Plan.Step(operation, call.registers(), result -> {
            mappings.changed(file.identity, root.shown(file.path));
            return Plan.plainResult(result);
        });
    }

    Plan copy(Call call, int from, int to) {
        OpenFile source = call.task().descriptors.get(from);
        OpenFile target = call.task().descriptors.get(to);
        Plan stranger = source == null ? unknown(call, from) : target == null ? unknown(call, to) : Plan.PASS;
        if (stranger instanceof Plan.Unmodelled) {
            return stranger;
        }
        if (source == null || target == null) {
            return source == null ? use(call, Op.WRITE, to) : use(call, Op.READ, from);
        }
        return change(call, target, new Operation(Op.WRITE, target.path, "", target.handle, source.handle, Set.of()));
    }

    Plan control(Call call) {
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
            return Plan.PASS;
        }
        return (request & REQUEST_WRITES) == 0 ? use(call, Op.STAT, descriptor) : unmodelled(call, descriptor);
    }

    Plan map(Call call) {
        int descriptor = call.intAt(4);
        OpenFile file = call.task().descriptors.get(descriptor);
        if (file == null) {
            return unknown(call, descriptor);
        }
        // The protection asked for now does not matter: mprotect can add writing later.
        if (call.hasBit(3, MAP_SHARED) && file.writable) {
            return new Plan.Unmodelled("made a writable shared mmap of " + root.shown(file.path));
        }
        return new Plan.Step(Operation.onHandle(Op.READ, file.path, file.handle), call.registers(), result -> {
            mappings.mapped(call.task(), descriptor, file);
            return Plan.plainResult(result);
        });
    }

    static Plan duplicate(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        if (file == null) {
            return Plan.PASS;
        }
        return new Plan.Follow(result -> {
            if (result >= 0) {
                call.task().descriptors.put((int) result, file);
            }
        });
    }

    Plan unmodelled(Call call, int descriptor) {
        OpenFile file = call.task().descriptors.get(descriptor);
        return file == null
                ? unknown(call, descriptor)
                : new Plan.Unmodelled(
                        "made an unknown " + call.syscall().label() + " call on " + root.shown(file.path));
    }

    /** A descriptor that no step opened is private, unless its file has since been given a name under the root. */
    Plan unknown(Call call, int descriptor) {
        String name = descriptor < 0 ? null : root.nameOf(call.task(), descriptor);
        Status status =
                name != null && root.contains(name) ? files.stat(call.task().proc("fd/" + descriptor)) : null;
        if (status == null || status.links() == 0 || status.isPipe()) {
            return Plan.PASS;
        }
        return new Plan.Unmodelled("used a file under the root that it had not opened there");
    }
}
