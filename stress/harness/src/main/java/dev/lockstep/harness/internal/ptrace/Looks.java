package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.time.FileTimes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The files that a check has asked the times of, and the directories that it has listed. */
final class Looks {
    static final Set<Syscall> CALLS = Set.of(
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

    void record(Call call) {
        switch (call.syscall()) {
            case STAT, LSTAT, FSTAT, NEWFSTATAT, STATX -> add(timed, FileTimes.pathOf(call));
            case GETDENTS, GETDENTS64 -> add(listed, call.task().proc("fd/" + call.intAt(0)));
            case IO_URING_SETUP -> loseTrack();
            default -> {}
        }
    }

    void loseTrack() {
        blind = true;
    }

    private void add(Set<String> seen, String path) {
        Stream.of(files.stat(path), files.lstat(path))
                .filter(Objects::nonNull)
                .forEach(file -> seen.add(file.identity()));
    }

    Sight sight() {
        return blind ? Sight.EVERYTHING : new Sight(timed::contains, listed::contains);
    }
}
