package dev.lockstep.harness.internal.cli;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.trace.Excerpt;
import java.util.OptionalInt;

/** The terminal, if the command's output goes to one. */
final class Screen {
    private static final int TIOCGWINSZ = 0x5413;
    private static final int NARROWEST = 60;

    /** A caller with writers of its own has nothing to do with this process's terminal. */
    private static volatile boolean isUsed;

    private Screen() {}

    static void use() {
        isUsed = true;
    }

    static int width() {
        return Math.max(NARROWEST, columnsOf(1).orElse(Excerpt.USUAL_WIDTH));
    }

    static boolean showsErrors() {
        return columnsOf(2).isPresent();
    }

    private static OptionalInt columnsOf(int descriptor) {
        try (Memory size = new Memory(4L * Short.BYTES)) {
            boolean isTerminal =
                    isUsed && Libc.call(Syscall.IOCTL, descriptor, TIOCGWINSZ, Pointer.nativeValue(size)) == 0;
            return isTerminal && size.getShort(Short.BYTES) > 0
                    ? OptionalInt.of(size.getShort(Short.BYTES))
                    : OptionalInt.empty();
        }
    }
}
