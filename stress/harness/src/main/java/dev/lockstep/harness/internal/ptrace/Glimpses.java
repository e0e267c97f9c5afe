package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes a call that is a step. */
final class Glimpses {
    private static final int AT_REMOVEDIR = 0x200;
    private static final Pattern OWN_NAME = Pattern.compile(
            "chdir|getcwd|statfs|mmap|rmdir|unlink|fallocate|chmod|chown|(get|list|set|remove)xattr|exec|copy|sendfile|splice|seek|utime");
    private static final Set<Op> VAGUE = EnumSet.of(Op.ACCESS, Op.READ, Op.STAT, Op.DELETE, Op.TRUNCATE, Op.SETATTR);
    private static final Set<Syscall> WITH_A_BUFFER =
            EnumSet.of(Syscall.READ, Syscall.PREAD, Syscall.WRITE, Syscall.PWRITE);
    private static final Set<Syscall> WITH_VECTORS = EnumSet.of(
            Syscall.READV, Syscall.PREADV, Syscall.PREADV2, Syscall.WRITEV, Syscall.PWRITEV, Syscall.PWRITEV2);

    private final RawFiles files;
    private final boolean looksClosely;
    private Glimpse last = Glimpse.NONE;

    Glimpses(RawFiles files, boolean looksClosely) {
        this.files = files;
        this.looksClosely = looksClosely;
    }

    Glimpse take() {
        Glimpse taken = last;
        last = Glimpse.NONE;
        return taken;
    }

    void before(Call call, Op op) {
        String program = looksClosely
                ? RawFiles.text(files.read("/proc/" + call.task().pid + "/comm").strip())
                : "";
        last = new Glimpse(VAGUE.contains(op) ? nameOf(call) : "", "", program);
    }

    private static String nameOf(Call call) {
        if (call.syscall() == Syscall.UNLINKAT && call.hasBit(2, AT_REMOVEDIR)) {
            return "rmdir";
        }
        Matcher name = OWN_NAME.matcher(call.syscall().label());
        return name.find() ? name.group() : "";
    }

    /** Call it before the task goes on, and uses its buffer again. */
    void after(Call call, Op op, long returned) {
        boolean hasVectors = WITH_VECTORS.contains(call.syscall());
        if (looksClosely
                && returned >= 0
                && (op == Op.READ || op == Op.WRITE)
                && (hasVectors || WITH_A_BUFFER.contains(call.syscall()))) {
            Task task = call.task();
            long start = hasVectors ? task.peek(call.longAt(1)) : call.longAt(1);
            long length = hasVectors ? Math.min(returned, task.peek(call.longAt(1) + Long.BYTES)) : returned;
            last = new Glimpse(
                    last.call(),
                    Glimpse.quote(
                            length == 0
                                    ? ByteBuffer.allocate(0)
                                    : task.read(start, (int) Math.min(length, Glimpse.BYTES))),
                    last.program());
        }
    }
}
