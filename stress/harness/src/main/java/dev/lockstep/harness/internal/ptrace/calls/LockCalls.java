package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.ArrayList;
import java.util.List;

/** Decides on {@code flock} and {@code fcntl}. A lock that would wait is issued as one that does not. */
final class LockCalls {
    private static final int LOCK_SH = 1;
    private static final int LOCK_EX = 2;
    private static final int LOCK_NB = 4;
    private static final int LOCK_UN = 8;

    private static final int F_DUPFD = 0;
    private static final int F_GETLK = 5;
    private static final int F_SETLK = 6;
    private static final int F_SETLKW = 7;
    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final int F_OFD_SETLKW = 38;
    private static final int F_SETLEASE = 1024;
    private static final int F_NOTIFY = 1026;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int SEEK_CUR = 1;
    private static final int SEEK_END = 2;
    private static final int F_RDLCK = 0;
    static final int F_UNLCK = 2;

    private final DescriptorCalls descriptors;
    private final Releases releases;
    private final RawFiles files;

    LockCalls(DescriptorCalls descriptors, Releases releases, RawFiles files) {
        this.files = files;
        this.releases = releases;
        this.descriptors = descriptors;
    }

    Handling flock(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        int request = call.intAt(1) & ~LOCK_NB;
        if (file == null || (request != LOCK_SH && request != LOCK_EX && request != LOCK_UN)) {
            return file == null ? descriptors.unknown(call, call.intAt(0), Outside.Access.CHANGE) : Handling.PASS;
        }
        Op op = request == LOCK_UN ? Op.UNLOCK : request == LOCK_SH ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE;
        // As flock(2) says, a change of mode first gives up the old lock, even if the new one is then refused.
        if (op == Op.UNLOCK || (file.description.flock != null && file.description.flock != op)) {
            return new Handling.Step(
                    file.step(Op.UNLOCK),
                    call.registers().withArgument(1, LOCK_UN),
                    result -> {
                        file.description.flock = null;
                        return Handling.plainResult(result);
                    },
                    op != Op.UNLOCK);
        }
        boolean waits = !call.hasBit(1, LOCK_NB);
        return new Handling.Step(
                waits ? file.step(op, Flag.GUARDS, Flag.BLOCKING) : file.step(op, Flag.GUARDS),
                call.registers().withArgument(1, request | LOCK_NB),
                result -> {
                    if (result == 0) {
                        file.description.flock = op;
                    }
                    return lockResult(result, waits);
                });
    }

    static boolean setsALock(Call fcntl) {
        return switch (fcntl.intAt(1)) {
            case F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW -> true;
            default -> false;
        };
    }

    Handling fcntl(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        if (setsALock(call)) {
            return file == null ? descriptors.unknown(call, call.intAt(0), Outside.Access.CHANGE) : set(call, file);
        }
        return switch (call.intAt(1)) {
            case F_DUPFD, F_DUPFD_CLOEXEC -> DescriptorCalls.duplicate(call);
            case F_SETLEASE, F_NOTIFY -> descriptors.unmodelled(call, call.intAt(0));
            case F_GETLK, F_OFD_GETLK -> file == null ? descriptors.unknown(call, call.intAt(0)) : test(call, file);
            default -> Handling.PASS;
        };
    }

    /** Asking who holds a lock is a try that never takes it. */
    private Handling test(Call call, OpenFile file) {
        return new Handling.Step(
                file.step(rangeOp(call) == Op.LOCK_SHARED ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE, Flag.FCNTL)
                        .failingOnlyWith()
                        .over(range(call, false)),
                call.registers(),
                result -> result < 0
                        ? Handling.plainResult(result)
                        : StepResult.failed(rangeOp(call) == Op.UNLOCK ? "only asked: free" : "only asked: held"));
    }

    private Handling set(Call call, OpenFile file) {
        int command = call.intAt(1);
        boolean ofProcess = command == F_SETLK || command == F_SETLKW;
        boolean waits = command == F_SETLKW || command == F_OFD_SETLKW;
        Op op = rangeOp(call);
        boolean releasesAll = op == Op.UNLOCK && coversWholeFile(call);
        var flags = new ArrayList<>(List.of(Flag.FCNTL));
        if (op == Op.UNLOCK && (!ofProcess || releases.othersLockRanges(call.task(), file))) {
            flags.add(Flag.PARTIAL);
        }
        if (op != Op.UNLOCK) {
            flags.add(Flag.GUARDS);
        }
        if (op != Op.UNLOCK && waits) {
            flags.add(Flag.BLOCKING);
        }

        return new Handling.Step(
                file.step(op, flags.toArray(Flag[]::new)).over(range(call, ofProcess)),
                call.registers().withArgument(1, ofProcess ? F_SETLK : F_OFD_SETLK),
                result -> {
                    if (result == 0 && (releasesAll || op != Op.UNLOCK)) {
                        if (ofProcess) {
                            call.task().descriptors.setProcessLock(file, !releasesAll);
                        } else {
                            file.description.rangeLocked = !releasesAll;
                        }
                    }
                    return lockResult(result, waits);
                });
    }

    private static Op rangeOp(Call call) {
        return switch ((short) call.task().peek(call.longAt(2))) {
            case F_RDLCK -> Op.LOCK_SHARED;
            case F_UNLCK -> Op.UNLOCK;
            default -> Op.LOCK_EXCLUSIVE;
        };
    }

    // struct flock: the type and the origin as two shorts, then the start and the length.
    private Operation.Range range(Call call, boolean ofProcess) {
        long lock = call.longAt(2);
        Task task = call.task();
        long start = task.peek(lock + 8) + origin(task, call.intAt(0), (short) (task.peek(lock) >> 16));
        long length = task.peek(lock + 16);
        long owner = ofProcess ? task.pid : Operation.Range.NO_PROCESS;
        return length < 0
                ? new Operation.Range(owner, start + length, start - 1)
                : new Operation.Range(owner, start, length == 0 ? Long.MAX_VALUE : start + length - 1);
    }

    private long origin(Task task, int descriptor, int whence) {
        RawFiles.Status status = whence == SEEK_END ? files.stat(task.proc("fd/" + descriptor)) : null;
        if (status != null) {
            return status.size();
        }
        return whence == SEEK_CUR ? DescriptorInfo.of(task, descriptor, files).position() : 0;
    }

    private static boolean coversWholeFile(Call call) {
        long lock = call.longAt(2);
        Task task = call.task();
        return (short) (task.peek(lock) >> 16) == 0 && task.peek(lock + 8) == 0 && task.peek(lock + 16) == 0;
    }

    private static StepResult lockResult(long result, boolean waits) {
        if (Errno.EAGAIN.is(result)) {
            return waits ? StepResult.BLOCKED : StepResult.BUSY;
        }
        return Handling.plainResult(result);
    }
}
