package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import java.util.ArrayList;
import java.util.List;

/** Plans {@code flock} and {@code fcntl}. A lock that would wait is issued as one that does not. */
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
    private static final int F_RDLCK = 0;
    private static final int F_UNLCK = 2;

    private final DescriptorCalls descriptors;
    private final Releases releases;

    LockCalls(DescriptorCalls descriptors, Releases releases) {
        this.releases = releases;
        this.descriptors = descriptors;
    }

    Plan flock(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        int request = call.intAt(1) & ~LOCK_NB;
        if (file == null || (request != LOCK_SH && request != LOCK_EX && request != LOCK_UN)) {
            return file == null ? descriptors.unknown(call, call.intAt(0)) : Plan.PASS;
        }
        Op op = request == LOCK_UN ? Op.UNLOCK : request == LOCK_SH ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE;
        // As flock(2) says, a change of mode first gives up the old lock, even if the new one is then refused.
        if (op == Op.UNLOCK || (file.flock != null && file.flock != op)) {
            return new Plan.Step(
                    Operation.onHandle(Op.UNLOCK, file.path, file.handle),
                    call.registers().withArgument(1, LOCK_UN),
                    result -> {
                        file.flock = null;
                        return Plan.plainResult(result);
                    },
                    op != Op.UNLOCK);
        }
        boolean waits = !call.hasBit(1, LOCK_NB);
        return new Plan.Step(
                Operation.onHandle(op, file.path, file.handle, waits ? new Flag[] {Flag.BLOCKING} : new Flag[0]),
                call.registers().withArgument(1, request | LOCK_NB),
                result -> {
                    if (result == 0) {
                        file.flock = op;
                    }
                    return lockResult(result, waits);
                });
    }

    Plan fcntl(Call call) {
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        return switch (call.intAt(1)) {
            case F_DUPFD, F_DUPFD_CLOEXEC -> DescriptorCalls.duplicate(call);
            case F_SETLEASE, F_NOTIFY -> descriptors.unmodelled(call, call.intAt(0));
            case F_GETLK, F_OFD_GETLK -> file == null ? descriptors.unknown(call, call.intAt(0)) : test(call, file);
            case F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW ->
                file == null ? descriptors.unknown(call, call.intAt(0)) : set(call, file);
            default -> Plan.PASS;
        };
    }

    /** Asking who holds a lock is a try that never takes it. */
    private static Plan test(Call call, OpenFile file) {
        return new Plan.Step(
                Operation.onHandle(
                        rangeOp(call) == Op.LOCK_SHARED ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE,
                        file.path,
                        file.handle,
                        Flag.FCNTL),
                call.registers(),
                result -> result < 0
                        ? Plan.plainResult(result)
                        : StepResult.failed(rangeOp(call) == Op.UNLOCK ? "only asked: free" : "only asked: held"));
    }

    private Plan set(Call call, OpenFile file) {
        int command = call.intAt(1);
        boolean ofProcess = command == F_SETLK || command == F_SETLKW;
        boolean waits = command == F_SETLKW || command == F_OFD_SETLKW;
        Op op = rangeOp(call);
        boolean releasesAll = op == Op.UNLOCK && coversWholeFile(call);
        var flags = new ArrayList<>(List.of(Flag.FCNTL));
        if (op == Op.UNLOCK && !(releasesAll && ofProcess && !releases.othersLockRanges(call.task(), file))) {
            flags.add(Flag.PARTIAL);
        }
        if (op != Op.UNLOCK && waits) {
            flags.add(Flag.BLOCKING);
        }
        return new Plan.Step(
                Operation.onHandle(op, file.path, file.handle, flags.toArray(Flag[]::new)),
                call.registers().withArgument(1, ofProcess ? F_SETLK : F_OFD_SETLK),
                result -> {
                    if (result == 0 && (releasesAll || op != Op.UNLOCK)) {
                        if (ofProcess) {
                            call.task().descriptors.setProcessLock(file, !releasesAll);
                        } else {
                            file.rangeLocked = !releasesAll;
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
    private static boolean coversWholeFile(Call call) {
        long lock = call.longAt(2);
        Task task = call.task();
        return (short) (task.peek(lock) >> 16) == 0 && task.peek(lock + 8) == 0 && task.peek(lock + 16) == 0;
    }

    private static StepResult lockResult(long result, boolean waits) {
        if (Errno.EAGAIN.is(result)) {
            return waits ? StepResult.BLOCKED : StepResult.BUSY;
        }
        return Plan.plainResult(result);
    }
}
