package dev.lockstep.harness.internal.ptrace.process;

import dev.lockstep.harness.internal.ptrace.kernel.Libc;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Gives a tree's processes the same ids in every run, for programs that go by theirs. It tells the kernel which id to
 * hand out next, and so works only where this JVM has a PID namespace to itself.
 */
public final class ProcessIds {
    /** Says that this JVM was started as the first process of such a namespace. */
    public static final String PROPERTY = "lockstep.ownPids";

    private static final boolean ARE_OURS =
            Boolean.getBoolean(PROPERTY) && ProcessHandle.current().pid() == 1;
    private static final Path LAST_ID = Path.of("/proc/sys/kernel/ns_last_pid");

    /** The JVM's own threads get the ids below. A prime keeps the trees apart in any small modulus too. */
    private static final int IDS_OF_A_TREE = 3001;

    private static final int PR_CAP_AMBIENT = 47;
    private static final int CLEAR_ALL = 4;

    private int last;

    /** Takes the tree's place among those of its schedule, from 0. */
    ProcessIds(int place) {
        last = (place + 1) * IDS_OF_A_TREE;
    }

    public static boolean repeat() {
        return ARE_OURS;
    }

    /** What this thread starts must not inherit the capability by which an ordinary user sets the ids. */
    static void keepCapabilitiesBack() {
        if (ARE_OURS) {
            Libc.call(Syscall.PRCTL, PR_CAP_AMBIENT, CLEAR_ALL, 0);
        }
    }

    <T> T during(Supplier<T> work) {
        if (!ARE_OURS) {
            return work.get();
        }
        swap(last);
        try {
            return work.get();
        } finally {
            last = swap(1);
        }
    }

    private static int swap(int next) {
        try (var reader = Files.newBufferedReader(LAST_ID)) {
            int was = Integer.parseInt(reader.readLine().strip());
            Files.writeString(LAST_ID, Integer.toString(next));
            return was;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
