package dev.lockstep.harness.internal.ptrace.calls;

import static dev.lockstep.harness.internal.ptrace.calls.WatchedRoot.CURRENT_DIRECTORY;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The table of system calls: which argument names the file, and what the call does to it. */
public final class Planner {
    private static final int AT_SYMLINK_NOFOLLOW = 0x100;
    private static final int AT_SYMLINK_FOLLOW = 0x400;
    private static final int CREATE_WRITE_TRUNCATE = 0x241;
    static final int RENAME_NOREPLACE = 1;
    private static final int RENAME_EXCHANGE = 2;

    private static final boolean NAMES_ARE_UTF_8 = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));

    private static final Set<Syscall> MAY_MAKE_A_LINK = EnumSet.of(
            Syscall.SYMLINK,
            Syscall.SYMLINKAT,
            Syscall.LINK,
            Syscall.LINKAT,
            Syscall.RENAME,
            Syscall.RENAMEAT,
            Syscall.RENAMEAT2);

    private final WatchedRoot root;
    private final NamedCalls named;
    private final OutsideWrites writes;
    private final DescriptorCalls open;
    private final SyncCalls syncs;
    private final Transfers transfers;
    private final LockCalls locks;
    private final Releases releases;
    private final OpenCalls opens;
    private final Handovers handovers;
    private final Programs programs;
    private final ProcessCalls processes;

    private long handles;

    public Planner(
            ProcessTree tree,
            WatchedRoot root,
            RawFiles files,
            OutsideUses outside,
            Supplier<Dialect> dialect,
            Consumer<String> unmodelled) {
        this.root = root;
        writes = new OutsideWrites(files, outside, dialect);

        open = new DescriptorCalls(root, files, outside, writes);
        syncs = new SyncCalls(root, files, open);
        transfers = new Transfers(files, open);
        handovers = new Handovers(tree, root, files, this::nextHandle, unmodelled);
        named = new NamedCalls(root, files, open, handovers, outside, writes);
        opens = new OpenCalls(root, files, named, this::nextHandle);
        releases = new Releases(tree, files, dialect);
        locks = new LockCalls(open, releases, files);
        programs = new Programs(root, files, releases, this::nextHandle);
        processes = new ProcessCalls(named, outside, unmodelled);
    }

    private long nextHandle() {
        return handles++;
    }

    public Releases releases() {
        return releases;
    }

    /** Whether the actor has reached a server that is none of its own processes. */
    public boolean talksToAServer() {
        return processes.talksToAServer();
    }

    public boolean hasLockInFlight() {
        return handovers.hasLockInFlight();
    }

    public Handling plan(Call call) {
        Handling handling = processes.askingAfterOthers(call, planByName(call));
        if (!(handling instanceof Handling.Step step)) {
            if (MAY_MAKE_A_LINK.contains(call.syscall())) {
                root.mayMakeALink();
            }
            return handling;
        }
        writes.somethingElse();
        Operation operation = step.operation();
        if (!canSpell(operation.path()) || !canSpell(operation.target())) {
            return new Handling.Unmodelled("used a file name that is not UTF-8, or that this locale cannot spell");
        }
        return step.describedAs(ManualPages.withErrorsOf(call.syscall(), operation));
    }

    /** The harness looks at files through {@code Path}. */
    private static boolean canSpell(String path) {
        return NAMES_ARE_UTF_8 ? path.indexOf('\uFFFD') < 0 : path.chars().allMatch(character -> character < 128);
    }

    private Handling planByName(Call call) {
        return switch (call.syscall()) {
            case OPEN -> opens.open(call, CURRENT_DIRECTORY, 0, call.intAt(1));
            case CREAT -> opens.open(call, CURRENT_DIRECTORY, 0, CREATE_WRITE_TRUNCATE);
            case OPENAT -> opens.open(call, call.intAt(0), 1, call.intAt(2));
            case OPENAT2 -> opens.openWithOptions(call);
            case OPEN_TREE -> opens.openTree(call);
            case STAT, GETXATTR, LISTXATTR -> named.plain(call, Op.STAT);
            case LSTAT, LGETXATTR, LLISTXATTR -> named.plain(call, Op.STAT, Flag.NOFOLLOW);
            case NEWFSTATAT -> at(call, Op.STAT, 3);
            case STATX, GETXATTRAT, LISTXATTRAT -> at(call, Op.STAT, 2);
            case FILE_GETATTR -> at(call, Op.STAT, 4);
            case ACCESS, CHDIR -> named.plain(call, Op.ACCESS);
            case STATFS -> named.plain(call, Op.ACCESS, Flag.SPACE);
            case FACCESSAT -> named.at(call, Op.ACCESS);
            case NAME_TO_HANDLE_AT ->
                call.hasBit(4, AT_SYMLINK_FOLLOW)
                        ? named.at(call, Op.ACCESS)
                        : named.at(call, Op.ACCESS, Flag.NOFOLLOW);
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
                        : call.hasBit(4, RENAME_NOREPLACE)
                                ? named.pairAt(call, Op.RENAME, Flag.NOFOLLOW, Flag.GUARDS)
                                : named.pairAt(call, Op.RENAME, Flag.NOFOLLOW);
            case LINK -> named.pair(call, Op.LINK);
            case LINKAT ->
                call.hasBit(4, AT_SYMLINK_FOLLOW)
                        ? named.pairAt(call, Op.LINK, Flag.FOLLOW)
                        : named.pairAt(call, Op.LINK, Flag.NOFOLLOW);
            case CHMOD, CHOWN, UTIME, UTIMES -> named.plain(call, Op.SETATTR);
            case SETXATTR, REMOVEXATTR -> SyncCalls.attribute(call, 1, named.plain(call, Op.SETATTR));
            case LSETXATTR, LREMOVEXATTR -> SyncCalls.attribute(call, 1, named.plain(call, Op.SETATTR, Flag.NOFOLLOW));
            case LCHOWN -> named.plain(call, Op.SETATTR, Flag.NOFOLLOW);
            case FCHMODAT, FUTIMESAT -> named.at(call, Op.SETATTR);
            case SETXATTRAT, REMOVEXATTRAT -> SyncCalls.attribute(call, 3, at(call, Op.SETATTR, 2));
            case FCHMODAT2, UTIMENSAT -> at(call, Op.SETATTR, 3);
            case FCHOWNAT, FILE_SETATTR -> at(call, Op.SETATTR, 4);
            case EXECVE -> programs.exec(call, named.plain(call, Op.READ), CURRENT_DIRECTORY, call.stringAt(0));
            case EXECVEAT -> programs.exec(call, at(call, Op.READ, 4), call.intAt(0), call.stringAt(1));
            case INOTIFY_ADD_WATCH -> named.unmodelled(call, CURRENT_DIRECTORY, call.stringAt(1), Outside.Access.LIST);
            case FANOTIFY_MARK -> named.unmodelled(call, call.intAt(3), call.stringAt(4), Outside.Access.LIST);
            default -> planWithoutName(call);
        };
    }

    private Handling planWithoutName(Call call) {
        return switch (call.syscall()) {
            case READ, PREAD, READV, PREADV, PREADV2 -> transfers.read(call);
            case LSEEK -> open.seek(call);
            case WRITE, PWRITE, WRITEV, PWRITEV, PWRITEV2 -> transfers.write(call);
            case FTRUNCATE, FALLOCATE -> open.use(call, Op.TRUNCATE, call.intAt(0));
            case FSTAT, FGETXATTR, FLISTXATTR -> open.use(call, Op.STAT, call.intAt(0));
            case FCHMOD, FCHOWN -> open.use(call, Op.SETATTR, call.intAt(0));
            case FSETXATTR, FREMOVEXATTR -> SyncCalls.attribute(call, 1, open.use(call, Op.SETATTR, call.intAt(0)));
            case GETDENTS, GETDENTS64 -> open.use(call, Op.LIST, call.intAt(0));
            case FSYNC -> syncs.file(call);
            case FDATASYNC -> syncs.file(call, Flag.DATA_ONLY);
            case SYNC_FILE_RANGE -> syncs.file(call, Flag.UNPROMISED);
            case SYNCFS -> syncs.fileSystem(call);
            case SYNC -> syncs.everything(call);
            case MSYNC -> syncs.map(call);
            case SENDFILE -> open.copy(call, call.intAt(1), call.intAt(0));
            case SPLICE, COPY_FILE_RANGE -> open.copy(call, call.intAt(0), call.intAt(2));
            case IOCTL -> open.control(call);
            case MMAP -> open.map(call);
            case FLOCK -> locks.flock(call);
            case FCNTL -> locks.fcntl(call);
            case DUP -> DescriptorCalls.duplicate(call);
            case DUP2, DUP3 -> releases.replace(call);
            case CLOSE -> releases.close(call);
            case MUNMAP -> releases.unmap(call);
            case CLOSE_RANGE -> releases.closeRange(call);
            case EXIT_GROUP -> releases.exit(call);
            case SENDTO -> processes.send(call);
            case SENDMSG, SENDMMSG -> {
                handovers.send(call);
                yield processes.send(call);
            }
            case RECVMSG, RECVMMSG -> handovers.receive(call);
            case SETSOCKOPT -> ProcessCalls.socketOption(call);
            case BIND, CONNECT -> processes.socket(call);
            case KILL, TKILL, TGKILL, RT_SIGQUEUEINFO, PIDFD_OPEN, GETPGID, GETSID -> processes.aboutProcess(call);
            case SHMGET, SEMGET, MSGGET -> processes.keyed(call);
            case MQ_OPEN -> processes.queue(call);
            case HARMLESS -> Handling.PASS;
            case IO_URING_SETUP -> new Handling.Unmodelled("set up io_uring, whose file operations cannot be seen");
            case IO_SETUP -> new Handling.Unmodelled("set up asynchronous I/O, whose file operations cannot be seen");
            default -> new Handling.Unmodelled("called " + call.syscall().label() + ", which the driver cannot follow");
        };
    }

    private Handling at(Call call, Op op, int flagsIndex) {
        return call.hasBit(flagsIndex, AT_SYMLINK_NOFOLLOW) ? named.at(call, op, Flag.NOFOLLOW) : named.at(call, op);
    }
}
