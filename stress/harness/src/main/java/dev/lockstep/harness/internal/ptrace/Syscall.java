package dev.lockstep.harness.internal.ptrace;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The x86-64 system calls that the driver knows. */
enum Syscall {
    // An actor stops at these.
    READ(0),
    WRITE(1),
    OPEN(2),
    CLOSE(3),
    STAT(4),
    FSTAT(5),
    LSTAT(6),
    LSEEK(8),
    MMAP(9),
    IOCTL(16),
    PREAD(17),
    PWRITE(18),
    READV(19),
    WRITEV(20),
    ACCESS(21),
    DUP(32),
    DUP2(33),
    SENDFILE(40),
    CONNECT(42),
    BIND(49),
    EXECVE(59),
    FCNTL(72),
    FLOCK(73),
    FSYNC(74),
    FDATASYNC(75),
    TRUNCATE(76),
    FTRUNCATE(77),
    GETDENTS(78),
    GETCWD(79),
    CHDIR(80),
    RENAME(82),
    MKDIR(83),
    RMDIR(84),
    CREAT(85),
    LINK(86),
    UNLINK(87),
    SYMLINK(88),
    READLINK(89),
    CHMOD(90),
    FCHMOD(91),
    CHOWN(92),
    FCHOWN(93),
    LCHOWN(94),
    UTIME(132),
    MKNOD(133),
    STATFS(137),
    PIVOT_ROOT(155),
    CHROOT(161),
    MOUNT(165),
    SETXATTR(188),
    LSETXATTR(189),
    FSETXATTR(190),
    GETXATTR(191),
    LGETXATTR(192),
    FGETXATTR(193),
    LISTXATTR(194),
    LLISTXATTR(195),
    FLISTXATTR(196),
    REMOVEXATTR(197),
    LREMOVEXATTR(198),
    FREMOVEXATTR(199),
    IO_SETUP(206),
    GETDENTS64(217),
    EXIT_GROUP(231),
    UTIMES(235),
    INOTIFY_ADD_WATCH(254),
    OPENAT(257),
    MKDIRAT(258),
    MKNODAT(259),
    FCHOWNAT(260),
    FUTIMESAT(261),
    NEWFSTATAT(262),
    UNLINKAT(263),
    RENAMEAT(264),
    LINKAT(265),
    SYMLINKAT(266),
    READLINKAT(267),
    FCHMODAT(268),
    FACCESSAT(269),
    SPLICE(275),
    SYNC_FILE_RANGE(277),
    UTIMENSAT(280),
    FALLOCATE(285),
    DUP3(292),
    PREADV(295),
    PWRITEV(296),
    FANOTIFY_MARK(301),
    NAME_TO_HANDLE_AT(303),
    OPEN_BY_HANDLE_AT(304),
    SYNCFS(306),
    SETNS(308),
    RENAMEAT2(316),
    EXECVEAT(322),
    COPY_FILE_RANGE(326),
    PREADV2(327),
    PWRITEV2(328),
    STATX(332),
    IO_URING_SETUP(425),
    MOVE_MOUNT(429),
    CLOSE_RANGE(436),
    OPENAT2(437),
    FACCESSAT2(439),
    FCHMODAT2(452),
    SETXATTRAT(463),
    GETXATTRAT(464),
    LISTXATTRAT(465),
    REMOVEXATTRAT(466),
    FILE_GETATTR(468),
    FILE_SETATTR(469),

    // The driver only makes or recognises these.
    SCHED_YIELD(24, false),
    NANOSLEEP(35, false),
    WAIT4(61, false),
    KILL(62, false),
    PTRACE(101, false),
    PRCTL(157, false),
    CLOCK_NANOSLEEP(230, false),
    TGKILL(234, false),
    PIPE2(293, false),
    SECCOMP(317, false);

    private static final Map<Long, Syscall> BY_NUMBER =
            Arrays.stream(values()).collect(Collectors.toMap(call -> (long) call.number, call -> call));

    final int number;
    private final boolean stops;

    Syscall(int number) {
        this(number, true);
    }

    Syscall(int number, boolean stops) {
        this.number = number;
        this.stops = stops;
    }

    static @Nullable Syscall of(long number) {
        return BY_NUMBER.get(number);
    }

    static List<Syscall> stopping() {
        return Arrays.stream(values()).filter(call -> call.stops).toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
