package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Contacts;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.ptrace.kernel.HarmlessCalls;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Collects the {@link Contacts} that go through the kernel. The ways are few and wide, since a narrow one misses links
 * and side effects, and since a pipe or a temporary file has no name that is the same in each run.
 */
public final class ContactLog {
    private static final String SIGNALS = "signals";
    private static final String CHANNELS = "channels";
    private static final String FILES_OUTSIDE = "files outside";
    private static final String OFFSETS_OUTSIDE = "offsets outside";
    private static final String OUTPUT = "output";

    /** Go sends it to its own threads at any time. */
    private static final int SIGURG = 23;

    /** F_SETOWN, F_SETOWN_EX, F_SETLEASE and F_NOTIFY. */
    private static final Set<Integer> ASKING_FOR_SIGNALS = Set.of(8, 15, 1024, 1026);

    private final ProcessTree tree;
    private final RawFiles files;
    private final Outside outside;
    private final Set<String> heard = new HashSet<>();
    private final Set<String> told = new HashSet<>();

    /** The identities of the files that a child has inherited. */
    private final Set<String> handedDown = new HashSet<>();

    private boolean listening;

    /** Whether any call may now reach another strand, as a close does that gives up a lock. */
    private boolean entangled;

    private enum Use {
        LOOKS,
        MOVES_ON,
        CHANGES
    }

    public ContactLog(ProcessTree tree, RawFiles files, Outside outside) {
        this.tree = tree;
        this.files = files;
        this.outside = outside;
    }

    /** Until two calls have waited together, each step has led to the next, and they have no other order. */
    public void listen() {
        listening = true;
    }

    /** Takes a task that has not run yet. */
    public void started(Task task) {
        if (task.tid == task.pid && task.lineage.parent != 0) {
            RawFiles.descriptorsOf(task.tid).stream()
                    .map(descriptor -> files.stat(task.proc("fd/" + descriptor)))
                    .filter(Objects::nonNull)
                    .forEach(file -> handedDown.add(file.identity()));
        }
    }

    /** Whatever runs can take a signal or collect a child, with no call that stops it. */
    public void ran(Task task) {
        if (listening && !task.isOfRuntime()) {
            heard.add(SIGNALS);
            heard.add(inboxOf(task));
        }
    }

    /** Takes a call that is about to reach the kernel. */
    public void made(Call call, boolean isStep) {
        Task task = call.task();
        if (task.isOfRuntime()) {
            return;
        }
        entangled |= entangles(call);
        if (!listening) {
            return;
        }
        ran(task);
        if (!isStep) {
            heard.add(FILES_OUTSIDE);
        }
        switch (call.syscall()) {
            case READ, READV, LSEEK, GETDENTS, GETDENTS64, FCNTL, IOCTL -> use(call, 0, Use.MOVES_ON);
            case WRITE, WRITEV -> use(call, 0, Use.MOVES_ON, Use.CHANGES);
            case PREADV2 -> use(call, 0, call.longAt(3) < 0 ? Use.MOVES_ON : Use.LOOKS);
            case PWRITEV2 -> use(call, 0, call.longAt(3) < 0 ? Use.MOVES_ON : Use.LOOKS, Use.CHANGES);
            case PWRITE, PWRITEV, FTRUNCATE, FALLOCATE, FCHMOD, FCHOWN, FSETXATTR, FREMOVEXATTR ->
                use(call, 0, Use.CHANGES);
            case SENDFILE -> copy(call, 1, 0);
            case SPLICE, COPY_FILE_RANGE -> copy(call, 0, 2);
            case CLOSE, PREAD, PREADV, FSTAT -> use(call, 0, Use.LOOKS);
            case DUP2, DUP3 -> use(call, 1, Use.LOOKS);
            case CLOSE_RANGE -> close(task, each -> each >= call.intAt(0));
            case EXECVE, EXECVEAT -> close(task, each -> true);
            case EXIT_GROUP -> end(task);
            case CHDIR -> changeWhatThreadsShare(task);
            case SENDTO, SENDMSG, SENDMMSG, RECVMSG, RECVMMSG, BIND, CONNECT, SETSOCKOPT -> exchange(CHANNELS);
            case SEMTIMEDOP, MQ_TIMEDSEND, MQ_TIMEDRECEIVE, TIMERFD_SETTIME -> exchange(CHANNELS);
            case POLL, PPOLL, SELECT, PSELECT6, EPOLL_WAIT, EPOLL_PWAIT, EPOLL_PWAIT2 -> heard.add(CHANNELS);
            case KILL, TKILL, RT_SIGQUEUEINFO -> signalIf(call.intAt(1) != 0);
            case TGKILL -> signalIf(call.intAt(2) != SIGURG);
            case HARMLESS -> HarmlessCalls.reachOf(call.registers().number()).ifPresent(reach -> reached(call, reach));
            default -> {}
        }
    }

    private void reached(Call call, HarmlessCalls.Reach reach) {
        switch (reach) {
            case A_CHANNEL -> exchange(CHANNELS);
            case A_WATCHED_DESCRIPTOR -> use(call, 2, Use.LOOKS);
            case ITS_THREADS -> changeWhatThreadsShare(call.task());
            case ANY_PROCESS -> told.add(SIGNALS);
        }
    }

    private boolean entangles(Call call) {
        return switch (call.syscall()) {
            case INOTIFY_ADD_WATCH, FANOTIFY_MARK -> true;
            case FLOCK -> isOfAFileOutside(call);
            case FCNTL ->
                ASKING_FOR_SIGNALS.contains(call.intAt(1)) || (LockCalls.setsALock(call) && isOfAFileOutside(call));
            default -> false;
        };
    }

    private boolean isOfAFileOutside(Call call) {
        return call.task().descriptors.get(call.intAt(0)) == null
                && OutsideUses.mayHoldData(nameOf(call.task(), call.intAt(0)));
    }

    private void signalIf(boolean sent) {
        if (sent) {
            told.add(SIGNALS);
        }
    }

    private void changeWhatThreadsShare(Task task) {
        if (task.lineage.hasThreads) {
            told.add(inboxOf(task));
        }
    }

    private void copy(Call call, int from, int to) {
        use(call, from, Use.MOVES_ON);
        use(call, to, Use.MOVES_ON, Use.CHANGES);
    }

    private void use(Call call, int argument, Use... uses) {
        use(call.task(), call.intAt(argument), List.of(uses));
    }

    private void use(Task task, int descriptor, List<Use> uses) {
        OpenFile watched = task.descriptors.get(descriptor);
        if (watched == null) {
            useOutside(task, descriptor, uses);
        } else if (uses.contains(Use.MOVES_ON)) {
            exchange("offset " + watched.handle);
        }
    }

    private void useOutside(Task task, int descriptor, List<Use> uses) {
        Status file = files.stat(task.proc("fd/" + descriptor));
        String name = nameOf(task, descriptor);
        if (file == null || name.equals("/dev/null")) {
            return;
        }
        if (!name.startsWith("/") || !(file.isRegular() || file.isDirectory())) {
            exchange(CHANNELS);
        } else if (OutsideUses.mayHoldData(name)) {
            boolean isOutput = outside.isOutput(RawFiles.text(name));
            usedOutside(name, uses.contains(Use.CHANGES) ? Access.CHANGE : Access.LOOK);
            if (uses.contains(Use.MOVES_ON)
                    && !isOutput
                    && (task.lineage.hasThreads || handedDown.contains(file.identity()))) {
                exchange(OFFSETS_OUTSIDE);
            }
        }
    }

    /** The other end of a pipe can tell. */
    private void close(Task task, IntPredicate descriptors) {
        for (int descriptor : RawFiles.descriptorsOf(task.tid)) {
            Status file = descriptors.test(descriptor) ? files.stat(task.proc("fd/" + descriptor)) : null;
            if (file != null && !file.isRegular()) {
                use(task, descriptor, List.of(Use.LOOKS));
            }
        }
    }

    /** Its parent and its children can tell, and so can a poll of its descriptor. Any process may have adopted an orphan. */
    private void end(Task task) {
        close(task, each -> true);
        told.add(CHANNELS);
        boolean isOrphan = !tree.hasProcess(task.lineage.parent);
        for (Task other : tree.tasks()) {
            boolean isKin = other.pid == task.lineage.parent || other.lineage.parent == task.pid;
            if (other.pid != task.pid && (isKin || isOrphan)) {
                exchange(inboxOf(other));
            }
        }
    }

    /** Output has a way of its own, or each line would race with every library that another process loads. */
    void usedOutside(String raw, Access access) {
        if (!listening) {
            return;
        }
        String way = outside.isOutput(RawFiles.text(raw)) ? OUTPUT : FILES_OUTSIDE;
        heard.add(way);
        if (access != Access.LOOK && access != Access.LIST) {
            told.add(way);
        }
        Status file = files.stat(raw);
        if (file != null && file.isPipe()) {
            exchange(CHANNELS);
        }
    }

    void askedAfter(long life) {
        heard.add("life " + life);
    }

    private void exchange(String way) {
        heard.add(way);
        told.add(way);
    }

    private String nameOf(Task task, int descriptor) {
        return Objects.toString(files.readLink(task.proc("fd/" + descriptor)), "");
    }

    private static String inboxOf(Task task) {
        return "inbox " + task.lineage.key;
    }

    /** Takes the processes that have ended or changed meanwhile, and returns each contact once. */
    public Contacts take(Set<Long> lives) {
        lives.forEach(life -> told.add("life " + life));
        signalIf(entangled);
        Contacts taken = listening ? new Contacts(Set.copyOf(heard), Set.copyOf(told)) : Contacts.NONE;
        heard.clear();
        told.clear();
        return taken;
    }
}
