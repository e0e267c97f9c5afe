package dev.lockstep.harness.internal.ptrace.kernel;

/** Linux error numbers that file operations return. */
public enum Errno {
    EPERM(1),
    ENOENT(2),
    ESRCH(3),
    EINTR(4),
    EIO(5),
    ENXIO(6),
    EBADF(9),
    ECHILD(10),
    EAGAIN(11),
    ENOMEM(12),
    EACCES(13),
    EFAULT(14),
    EBUSY(16),
    EEXIST(17),
    EXDEV(18),
    ENOTDIR(20),
    EISDIR(21),
    EINVAL(22),
    EMFILE(24),
    ENOTTY(25),
    ETXTBSY(26),
    EFBIG(27),
    ENOSPC(28),
    EROFS(30),
    EMLINK(31),
    EPIPE(32),
    ERANGE(34),
    EDEADLK(35),
    ENAMETOOLONG(36),
    ENOLCK(37),
    ENOSYS(38),
    ENOTEMPTY(39),
    ELOOP(40),
    ENODATA(61),
    EOPNOTSUPP(95),
    ETIMEDOUT(110),
    EINPROGRESS(115);

    public final int number;

    Errno(int number) {
        this.number = number;
    }

    /** Whether a system call's result is this error. */
    public boolean is(long result) {
        return result == -number;
    }

    public static boolean failed(long result) {
        return result < 0 && result >= -4095;
    }

    public static String nameOf(long result) {
        for (Errno errno : values()) {
            if (errno.is(result)) {
                return errno.name();
            }
        }
        return "errno " + -result;
    }
}
