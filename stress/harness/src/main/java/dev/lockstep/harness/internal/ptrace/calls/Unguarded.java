package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The call that stands in for one whose guard is turned off. */
public final class Unguarded {
    private static final int FLOCK_BYTES = 32;
    private static final int OPEN_HOW_BYTES = 24;

    private Unguarded() {}

    public static Registers of(Call call, Handling.Step step) {
        Registers issued = step.issued();
        return switch (call.syscall()) {
            case OPEN -> issued.withArgument(1, call.intAt(1) & ~OpenCalls.O_EXCL);
            case OPENAT -> issued.withArgument(2, call.intAt(2) & ~OpenCalls.O_EXCL);
            case OPENAT2 ->
                withFirstWord(call, issued, OPEN_HOW_BYTES, flags -> flags & ~OpenCalls.O_EXCL)
                        .withArgument(3, OPEN_HOW_BYTES);
            case RENAMEAT2 -> issued.withArgument(4, call.intAt(4) & ~Planner.RENAME_NOREPLACE);
            // A shared lock takes the place of an exclusive one, so without it the bytes are free.
            case FCNTL ->
                step.operation().op() == Op.LOCK_SHARED
                        ? withFirstWord(
                                call,
                                issued,
                                FLOCK_BYTES,
                                typeAndOrigin -> (typeAndOrigin & ~0xffffL) | LockCalls.F_UNLCK)
                        : issued.skipped(0);
            default -> issued.skipped(0);
        };
    }

    /** Passes a copy of the structure in the third argument, since the program's own may be read-only. */
    private static Registers withFirstWord(Call call, Registers issued, int bytes, LongUnaryOperator change) {
        long[] words = LongStream.range(0, bytes / Long.BYTES)
                .map(word -> call.task().peek(call.longAt(2) + word * Long.BYTES))
                .toArray();
        words[0] = change.applyAsLong(words[0]);
        long copy = issued.scratch(bytes);
        if (!call.task().writeWords(copy, words)) {
            throw new ActorFailure("has no room on its stack for a call with its guard turned off");
        }
        return issued.withArgument(2, copy);
    }
}
