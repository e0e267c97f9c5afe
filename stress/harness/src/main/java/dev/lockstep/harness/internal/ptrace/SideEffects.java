package dev.lockstep.harness.internal.ptrace;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.OutsideUses;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the schedule what a set-up or a check changes, since schedules that share any of it cannot run side by side. */
final class SideEffects {
    private static final int WRITES_CREATES_OR_TRUNCATES = 0x243;
    private static final int NAMELESS = 0x400000;
    private static final int AF_NETLINK = 16;

    private static final Set<Syscall> OPENS = EnumSet.of(Syscall.OPEN, Syscall.OPENAT, Syscall.OPENAT2, Syscall.CREAT);

    /** The indexes of the names that each call changes. */
    private static final Map<Syscall, List<Integer>> BY_NAME = indexes(Map.of(
            List.of(0),
                    List.of(
                            Syscall.MKDIR,
                            Syscall.RMDIR,
                            Syscall.UNLINK,
                            Syscall.MKNOD,
                            Syscall.LCHOWN,
                            Syscall.LSETXATTR,
                            Syscall.LREMOVEXATTR),
            List.of(1), List.of(Syscall.SYMLINK),
            List.of(0, 1), List.of(Syscall.RENAME, Syscall.LINK)));

    /** The same, where a directory comes before each name. */
    private static final Map<Syscall, List<Integer>> BY_NAME_AT = indexes(Map.of(
            List.of(1), List.of(Syscall.MKDIRAT, Syscall.UNLINKAT, Syscall.MKNODAT),
            List.of(2), List.of(Syscall.SYMLINKAT),
            List.of(1, 3), List.of(Syscall.RENAMEAT, Syscall.RENAMEAT2, Syscall.LINKAT)));

    private static final Set<Syscall> ON_A_FILE = EnumSet.of(
            Syscall.TRUNCATE,
            Syscall.CHMOD,
            Syscall.CHOWN,
            Syscall.UTIME,
            Syscall.UTIMES,
            Syscall.SETXATTR,
            Syscall.REMOVEXATTR);
    private static final Set<Syscall> ON_A_FILE_AT = EnumSet.of(
            Syscall.FCHMODAT,
            Syscall.FCHMODAT2,
            Syscall.FCHOWNAT,
            Syscall.FUTIMESAT,
            Syscall.UTIMENSAT,
            Syscall.SETXATTRAT,
            Syscall.REMOVEXATTRAT,
            Syscall.FILE_SETATTR);
    private static final Set<Syscall> ON_A_DESCRIPTOR =
            EnumSet.of(Syscall.FLOCK, Syscall.FCHMOD, Syscall.FCHOWN, Syscall.FSETXATTR, Syscall.FREMOVEXATTR);
    private static final Set<Syscall> ON_THE_MACHINE = EnumSet.of(
            Syscall.BIND,
            Syscall.CONNECT,
            Syscall.SENDTO,
            Syscall.SENDMSG,
            Syscall.SENDMMSG,
            Syscall.SHMGET,
            Syscall.SEMGET,
            Syscall.MSGGET,
            Syscall.MQ_OPEN,
            Syscall.MOUNT,
            Syscall.MOVE_MOUNT,
            Syscall.IO_URING_SETUP,
            Syscall.PIDFD_OPEN,
            Syscall.KILL);

    static final Set<Syscall> CALLS = Stream.of(
                    OPENS,
                    BY_NAME.keySet(),
                    BY_NAME_AT.keySet(),
                    ON_A_FILE,
                    ON_A_FILE_AT,
                    ON_A_DESCRIPTOR,
                    ON_THE_MACHINE)
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private final ProcessTree tree;
    private final RawFiles files;
    private final Outside outside;

    SideEffects(ProcessTree tree, RawFiles files, Outside outside) {
        this.tree = tree;
        this.files = files;
        this.outside = outside;
    }

    private static Map<Syscall, List<Integer>> indexes(Map<List<Integer>, List<Syscall>> calls) {
        Map<Syscall, List<Integer>> indexes = new HashMap<>();
        calls.forEach((names, some) -> some.forEach(call -> indexes.put(call, names)));
        return indexes;
    }

    /** Returns what is to be done with the call's result, if it may change anything. */
    Optional<LongConsumer> after(Call call) {
        if (call.syscall() == Syscall.GETDENTS64
                && "/proc".equals(files.readLink(call.task().proc("fd/" + call.intAt(0))))) {
            outside.changed("the list of processes");
        }
        if (OPENS.contains(call.syscall())) {
            return opensToChange(call)
                    ? Optional.of(result -> changed(
                            result < 0 ? null : files.readLink(call.task().proc("fd/" + result))))
                    : Optional.empty();
        }
        List<String> names = namesIn(call).filter(OutsideUses::mayHoldData).toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(result -> {
                    // A lock that is refused, or a port that is taken, may be so because of another schedule.
                    boolean met =
                            Errno.EAGAIN.is(result) || Errno.EINPROGRESS.is(result) || call.syscall() == Syscall.BIND;
                    if (result >= 0 || met) {
                        names.forEach(this::changed);
                    }
                });
    }

    private static boolean opensToChange(Call call) {
        long bits = switch (call.syscall()) {
            case OPEN -> call.intAt(1);
            case OPENAT -> call.intAt(2);
            case OPENAT2 -> call.task().peek(call.longAt(2));
            default -> WRITES_CREATES_OR_TRUNCATES;
        };
        return (bits & NAMELESS) == 0 && (bits & WRITES_CREATES_OR_TRUNCATES) != 0;
    }

    private Stream<String> namesIn(Call call) {
        Syscall syscall = call.syscall();
        if (ON_THE_MACHINE.contains(syscall)) {
            boolean isOwn = switch (syscall) {
                case KILL -> call.intAt(1) == 0 || call.intAt(0) == 0 || tree.hasProcess(Math.abs(call.intAt(0)));
                case BIND, SENDTO, SENDMSG, SENDMMSG ->
                    call.socketAddress() == 0 || (short) call.task().peek(call.socketAddress()) == AF_NETLINK;
                default -> false;
            };
            return isOwn ? Stream.empty() : Stream.of("what " + syscall.label() + " reaches");
        } else if (ON_A_DESCRIPTOR.contains(syscall)) {
            return Stream.ofNullable(files.readLink(call.task().proc("fd/" + call.intAt(0))));
        } else if (ON_A_FILE.contains(syscall)) {
            return Stream.ofNullable(files.realPath(call.pathAt(CURRENT_DIRECTORY, 0)));
        } else if (ON_A_FILE_AT.contains(syscall)) {
            return Stream.ofNullable(files.realPath(call.pathAt(call.intAt(0), 1)));
        }
        return Stream.concat(
                        BY_NAME.getOrDefault(syscall, List.of()).stream()
                                .map(name -> call.pathAt(CURRENT_DIRECTORY, name)),
                        BY_NAME_AT.getOrDefault(syscall, List.of()).stream()
                                .map(name -> call.pathAt(call.intAt(name - 1), name)))
                .flatMap(this::entry);
    }

    /** Follows every link but one at the last name. */
    private Stream<String> entry(String path) {
        String trimmed = path.replaceFirst("(?<=.)/+$", "");
        int slash = trimmed.lastIndexOf('/');
        return Stream.ofNullable(files.realPath(trimmed.substring(0, slash + 1)))
                .map(directory -> directory + trimmed.substring(slash));
    }

    private void changed(@Nullable String raw) {
        boolean isAPipe = raw != null && raw.startsWith("pipe:");
        if (raw != null && !isAPipe && OutsideUses.mayHoldData(raw)) {
            outside.changed(RawFiles.text(raw));
        }
    }
}
