package dev.lockstep.harness.internal.ptrace;

import static dev.lockstep.harness.internal.ptrace.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation.Flag;

/** The table of system calls: which argument names the file, and what the call does to it. */
final class Planner {
    private static final int AT_SYMLINK_NOFOLLOW = 0x100;
    private static final int AT_SYMLINK_FOLLOW = 0x400;
    private static final int CREATE_WRITE_TRUNCATE = 0x241;
    private static final int RENAME_EXCHANGE = 2;
    private static final int SEEK_END = 2;
    private static final boolean NAMES_ARE_UTF_8 = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));

    private final NamedCalls named;
    private final DescriptorCalls open;
    private final LockCalls locks;
    private final Releases releases;

    Planner(ProcessTree tree, WatchedRoot root, RawFiles files, Mappings mappings) {
        this.open = new DescriptorCalls(root, files, mappings);
        this.named = new NamedCalls(root, files, open, mappings);
        this.releases = new Releases(tree, files);
        this.locks = new LockCalls(open, releases);
    }

    Releases releases() {
        return releases;
    }

    Plan plan(Call call) {
        Plan plan = planByName(call);
        if (plan instanceof Plan.Step step
                && !(canSpell(step.operation().path())
                        && canSpell(step.operation().target()))) {
            return new Plan.Unmodelled("used a file name that is not UTF-8, or that this locale cannot spell");
        }
        return plan;
    }

    /** The harness looks at files through {@code Path}. */
    private static boolean canSpell(String path) {
        return path.chars().allMatch(character -> character < 128 || (NAMES_ARE_UTF_8 && character != '\uFFFD'));
    }

    private Plan planByName(Call call) {
        return switch (call.syscall()) {
            case OPEN -> named.open(call, CURRENT_DIRECTORY, 0, call.intAt(1));
            case CREAT -> named.open(call, CURRENT_DIRECTORY, 0, CREATE_WRITE_TRUNCATE);
            case OPENAT -> named.open(call, call.intAt(0), 1, call.intAt(2));
            case OPENAT2 -> named.openWithOptions(call);
            case STAT, GETXATTR, LISTXATTR -> named.plain(call, Op.STAT);
            case LSTAT, LGETXATTR, LLISTXATTR -> named.plain(call, Op.STAT, Flag.NOFOLLOW);
            case NEWFSTATAT -> at(call, Op.STAT, 3);
            case STATX, GETXATTRAT, LISTXATTRAT -> at(call, Op.STAT, 2);
            case FILE_GETATTR -> at(call, Op.STAT, 4);
            case ACCESS, CHDIR, STATFS -> named.plain(call, Op.ACCESS);
            case FACCESSAT, NAME_TO_HANDLE_AT -> named.at(call, Op.ACCESS);
            case FACCESSAT2 -> at(call, Op.ACCESS, 3);
            case GETCWD -> named.currentDirectory(call);
            case READLINK -> named.plain(call, Op.READLINK, Flag.NOFOLLOW);
            case READLINKAT -> named.at(call, Op.READLINK, Flag.NOFOLLOW);
            case TRUNCATE -> named.plain(call, Op.TRUNCATE);
            case MKDIR -> named.plain(call, Op.MKDIR, Flag.NOFOLLOW);
            case MKDIRAT -> named.at(call, Op.MKDIR, Flag.NOFOLLOW);
            case MKNOD -> named.plain(call, Op.CREATE, Flag.EXCLUSIVE, Flag.NOFOLLOW);
            case MKNODAT -> named.at(call, Op.CREATE, Flag.EXCLUSIVE, Flag.NOFOLLOW);
            case UNLINK, RMDIR -> named.plain(call, Op.DELETE, Flag.NOFOLLOW);
            case UNLINKAT -> named.at(call, Op.DELETE, Flag.NOFOLLOW);
            case SYMLINK -> named.single(call, Op.SYMLINK, CURRENT_DIRECTORY, 1, Flag.NOFOLLOW);
            case SYMLINKAT -> named.single(call, Op.SYMLINK, call.intAt(1), 2, Flag.NOFOLLOW);
            case RENAME -> named.pair(call, Op.RENAME);
            case RENAMEAT -> named.pairAt(call, Op.RENAME, Flag.NOFOLLOW);
            case RENAMEAT2 ->
                call.hasBit(4, RENAME_EXCHANGE)
                        ? named.pairAt(call, Op.RENAME, Flag.NOFOLLOW, Flag.EXCHANGE)
                        : named.pairAt(call, Op.RENAME, Flag.NOFOLLOW);
            case LINK -> named.pair(call, Op.LINK);
            case LINKAT ->
                call.hasBit(4, AT_SYMLINK_FOLLOW)
                        ? named.pairAt(call, Op.LINK)
                        : named.pairAt(call, Op.LINK, Flag.NOFOLLOW);
            case CHMOD, CHOWN, UTIME, UTIMES, SETXATTR, REMOVEXATTR -> named.plain(call, Op.SETATTR);
            case LCHOWN, LSETXATTR, LREMOVEXATTR -> named.plain(call, Op.SETATTR, Flag.NOFOLLOW);
            case FCHMODAT, FUTIMESAT -> named.at(call, Op.SETATTR);
            case SETXATTRAT, REMOVEXATTRAT -> at(call, Op.SETATTR, 2);
            case FCHMODAT2, UTIMENSAT -> at(call, Op.SETATTR, 3);
            case FCHOWNAT, FILE_SETATTR -> at(call, Op.SETATTR, 4);
            case EXECVE -> releases.exec(call, named.plain(call, Op.READ), named.exists(call, CURRENT_DIRECTORY, 0));
            case EXECVEAT -> releases.exec(call, at(call, Op.READ, 4), named.exists(call, call.intAt(0), 1));
            case INOTIFY_ADD_WATCH -> named.unmodelled(call, CURRENT_DIRECTORY, call.stringAt(1));
            case FANOTIFY_MARK -> named.unmodelled(call, call.intAt(3), call.stringAt(4));
            case BIND, CONNECT -> named.socket(call);
            default -> planWithoutName(call);
        };
    }

    private Plan planWithoutName(Call call) {
        return switch (call.syscall()) {
            case READ, PREAD, READV, PREADV, PREADV2 -> open.use(call, Op.READ, call.intAt(0));
            case LSEEK -> call.intAt(2) >= SEEK_END ? open.use(call, Op.READ, call.intAt(0)) : Plan.PASS;
            case WRITE, PWRITE, WRITEV, PWRITEV, PWRITEV2 -> open.use(call, Op.WRITE, call.intAt(0));
            case FTRUNCATE, FALLOCATE -> open.use(call, Op.TRUNCATE, call.intAt(0));
            case FSTAT, FGETXATTR, FLISTXATTR -> open.use(call, Op.STAT, call.intAt(0));
            case FCHMOD, FCHOWN, FSETXATTR, FREMOVEXATTR -> open.use(call, Op.SETATTR, call.intAt(0));
            case GETDENTS, GETDENTS64 -> open.use(call, Op.LIST, call.intAt(0));
            case FSYNC, FDATASYNC, SYNC_FILE_RANGE, SYNCFS -> open.use(call, Op.SYNC, call.intAt(0));
            case SENDFILE -> open.copy(call, call.intAt(1), call.intAt(0));
            case SPLICE, COPY_FILE_RANGE -> open.copy(call, call.intAt(0), call.intAt(2));
            case IOCTL -> open.control(call);
            case MMAP -> open.map(call);
            case FLOCK -> locks.flock(call);
            case FCNTL -> locks.fcntl(call);
            case DUP -> DescriptorCalls.duplicate(call);
            case DUP2, DUP3 -> releases.replace(call);
            case CLOSE -> releases.close(call);
            case CLOSE_RANGE -> releases.closeRange(call);
            case EXIT_GROUP -> releases.exit(call);
            case IO_URING_SETUP -> new Plan.Unmodelled("set up io_uring, whose file operations cannot be seen");
            case IO_SETUP -> new Plan.Unmodelled("set up asynchronous I/O, whose file operations cannot be seen");
            default ->
                new Plan.Unmodelled("called " + call.syscall().label() + ", after which names may lead anywhere");
        };
    }

    private Plan at(Call call, Op op, int flagsIndex) {
        return call.hasBit(flagsIndex, AT_SYMLINK_NOFOLLOW) ? named.at(call, op, Flag.NOFOLLOW) : named.at(call, op);
    }
}
