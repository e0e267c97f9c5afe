package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes from a resident the watched files that its job has left open or mapped, as an exit would. Each number and
 * address stays taken, since the runtime may yet close or unmap it.
 */
final class Leftovers {
    private static final int READ_AND_WRITE = 3;
    private static final int PRIVATE_FIXED_ANONYMOUS_UNRESERVED = 0x2 | 0x10 | 0x20 | 0x4000;
    private static final int NULL_DEVICE = 0;

    private Leftovers() {}

    /** Returns a call to make before this one, or null if nothing is left. */
    static @Nullable Handling releaseOne(Call call) {
        DescriptorTable table = call.task().descriptors;
        if (!table.maps.isEmpty()) {
            DescriptorTable.SharedMap map = table.maps.get(0);
            return before(
                    call,
                    map.descriptor(),
                    call.registers()
                            .calling(
                                    Syscall.MMAP,
                                    map.start(),
                                    map.length(),
                                    READ_AND_WRITE,
                                    PRIVATE_FIXED_ANONYMOUS_UNRESERVED,
                                    -1,
                                    0));
        }
        List<OpenFile> open = table.select(DescriptorTable::isReal);
        if (open.isEmpty()) {
            return null;
        }
        int descriptor = table.descriptorOf(open.get(0));
        return before(call, descriptor, call.registers().calling(Syscall.DUP2, NULL_DEVICE, descriptor));
    }

    private static Handling before(Call call, int descriptor, Registers issued) {
        return new Handling.Swap(issued, result -> {
            if (Errno.failed(result)) {
                throw new IllegalStateException("Cannot close a file that an actor left open: " + Errno.nameOf(result));
            }
            call.task().descriptors.close(each -> each == descriptor);
            return call.registers().rewound();
        });
    }
}
