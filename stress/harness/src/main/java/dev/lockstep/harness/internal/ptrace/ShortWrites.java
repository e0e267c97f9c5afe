package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import org.jspecify.annotations.Nullable;

/** How a full disk cuts a write short. */
final class ShortWrites {
    private ShortWrites() {}

    /** The write with the second half of its bytes left out, or null if it cannot be cut. */
    static @Nullable Registers halved(Call call) {
        Registers whole = call.registers();
        return switch (call.syscall()) {
            case WRITE, PWRITE -> call.longAt(2) < 2 ? null : whole.withArgument(2, call.longAt(2) / 2);
            case WRITEV, PWRITEV, PWRITEV2 -> halvedVector(call);
            default -> null;
        };
    }

    // Whole buffers only: Go's stacks have no free space in which to describe part of one.
    private static @Nullable Registers halvedVector(Call call) {
        return call.intAt(2) < 2 ? null : call.registers().withArgument(2, call.intAt(2) / 2);
    }
}
