package dev.lockstep.harness.internal.ptrace;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The files that a check has asked the times of, and the directories that it has listed. */
final class Looks {
    static final List<Long> FILTER = SeccompFilter.stoppingAt(
            Syscall.STAT,
            Syscall.LSTAT,
            Syscall.FSTAT,
            Syscall.NEWFSTATAT,
            Syscall.STATX,
            Syscall.GETDENTS,
            Syscall.GETDENTS64,
            Syscall.IO_URING_SETUP);

    private final RawFiles files;
    private final Set<String> timed = new HashSet<>();
    private final Set<String> listed = new HashSet<>();
    private boolean blind;

    Looks(RawFiles files) {
        this.files = files;
    }

    void record(Task task) {
        Registers call = task.registers();
        if (call == null) {
            return;
        }
        Syscall syscall = task.eventMessage() == SeccompFilter.FOREIGN_ABI ? null : Syscall.of(call.number());
        switch (Objects.requireNonNullElse(syscall, Syscall.IO_URING_SETUP)) {
            case STAT, LSTAT -> add(timed, task, CURRENT_DIRECTORY, task.string(call.argument(0)));
            case NEWFSTATAT, STATX -> add(timed, task, call.intArgument(0), task.string(call.argument(1)));
            case FSTAT -> add(timed, task, call.intArgument(0), "");
            case GETDENTS, GETDENTS64 -> add(listed, task, call.intArgument(0), "");
            default -> blind = true;
        }
    }

    private void add(Set<String> seen, Task task, int directory, String name) {
        String start = task.proc(directory == CURRENT_DIRECTORY ? "cwd" : "fd/" + directory);
        String path = name.startsWith("/")
                ? name.replaceFirst("^/proc/self/|^/dev/(?=fd/)", task.proc(""))
                : name.isEmpty() ? start : start + "/" + name;
        Stream.of(files.stat(path), files.lstat(path))
                .filter(Objects::nonNull)
                .forEach(file -> seen.add(file.identity()));
    }

    Sight sight() {
        return blind ? Sight.EVERYTHING : new Sight(timed::contains, listed::contains);
    }
}
