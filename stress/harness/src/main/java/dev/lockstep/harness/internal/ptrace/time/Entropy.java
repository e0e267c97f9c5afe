package dev.lockstep.harness.internal.ptrace.time;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.process.Lineage;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Gives each process random bytes that are its own, and the same in every run. */
final class Entropy {
    /** The kernel too may give fewer than were asked for. */
    private static final int MOST_BYTES = 32 << 20;

    private static final Set<String> DEVICES = Set.of("/dev/urandom", "/dev/random");

    private final String program;
    private final RawFiles files;
    private final Map<Lineage, SplittableRandom> streams = new HashMap<>();

    Entropy(String program, RawFiles files) {
        this.program = program;
        this.files = files;
    }

    SplittableRandom of(Task task) {
        return streams.computeIfAbsent(task.lineage, lineage -> new SplittableRandom(lineage.keyIn(program)));
    }

    Handling fill(Call call, int bufferIndex) {
        long asked = call.longAt(bufferIndex + 1);
        byte[] bytes = new byte[(int) (asked < 0 ? MOST_BYTES : Math.min(asked, MOST_BYTES))];
        of(call.task()).nextBytes(bytes);
        return new Handling.Answer(
                call.task().write(call.longAt(bufferIndex), bytes) ? bytes.length : -Errno.EFAULT.number);
    }

    boolean isReadFromDevice(Call call) {
        String name = files.readLink(call.task().proc("fd/" + call.intAt(0)));
        return name != null && DEVICES.contains(name);
    }
}
