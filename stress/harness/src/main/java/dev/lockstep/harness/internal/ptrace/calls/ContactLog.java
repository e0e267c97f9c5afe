package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Contacts;
import dev.lockstep.harness.internal.driver.Outside.Access;
import dev.lockstep.harness.internal.ptrace.kernel.HarmlessCalls;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.process.DescriptorTable;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Collects the {@link Contacts} that go through the kernel: ends, signals, pipes, offsets and files outside the root. */
public final class ContactLog {
    /** A pipe has no name that is the same in each run, so all pipes, sockets and queues count as one. */
    private static final String CHANNELS = "channels";

    private static final String SIGNALS = "signals";
    private static final String LISTINGS = "listings";

    /** A number in a name may be a process id, or that of a job. */
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    /** Go sends it to its own threads at any time. */
    private static final int SIGURG = 23;

    private final ProcessTree tree;
    private final RawFiles files;
    private final Set<String> heard = new HashSet<>();
    private final Set<String> told = new HashSet<>();

    /** The files and offsets that a child has inherited. */
    private final Set<String> handedDown = new HashSet<>();

    private boolean listening;

    private enum Use {
        LOOKS,
        MOVES_ON,
        CHANGES
    }

    public ContactLog(ProcessTree tree, RawFiles files) {
        this.tree = tree;
        this.files = files;
    }

    /** Until two calls have waited together, each step has led to the next, and they have no other order. */
    public void listen() {
        listening = true;
    }

    /** Takes a task that has not run yet. */
    public void started(Task task) {
        if (task.tid != task.pid || task.lineage.parent == 0) {
            return;
        }
        for (int descriptor : RawFiles.descriptorsOf(task.tid)) {
            OpenFile watched = task.descriptors.get(descriptor);
            handedDown.add(watched == null ? nameOf(task, descriptor) : offsetOf(watched));
        }
    }

    /** Whatever runs can take a signal, collect a child and ask for an offset, with no call that stops it. */
    public void ran(Task task) {
        if (listening && !task.isOfRuntime()) {
            heard.add(SIGNALS);
            heard.add(inboxOf(task));
            task.descriptors.select(DescriptorTable::isReal).stream()
                    .map(ContactLog::offsetOf)
                    .filter(handedDown::contains)
                    .forEach(heard::add);
        }
    }

    /** Takes a call that is about to reach the kernel, as a step or not. */
    public void made(Call call) {
        Task task = call.task();
        if (!listening || task.isOfRuntime()) {
            return;
        }
        ran(task);
        switch (call.syscall()) {
            case READ, READV, LSEEK, GETDENTS, GETDENTS64 -> use(call, 0, Use.MOVES_ON);
            case WRITE, WRITEV -> use(call, 0, Use.MOVES_ON, Use.CHANGES);
            case PREADV2 -> use(call, 0, call.longAt(3) < 0 ? Use.MOVES_ON : Use.LOOKS);
            case PWRITEV2 -> use(call, 0, call.longAt(3) < 0 ? Use.MOVES_ON : Use.LOOKS, Use.CHANGES);
            case PWRITE, PWRITEV, FTRUNCATE, FALLOCATE, FCHMOD, FCHOWN, FLOCK -> use(call, 0, Use.CHANGES);
            case SENDFILE -> copy(call, 1, 0);
            case SPLICE, COPY_FILE_RANGE -> copy(call, 0, 2);
            case CLOSE, IOCTL -> use(call, 0, Use.LOOKS);
            case DUP2, DUP3 -> use(call, 1, Use.LOOKS);
            case CLOSE_RANGE -> close(task, each -> each >= call.intAt(0));
            case EXECVE, EXECVEAT -> close(task, each -> true);
            case EXIT_GROUP -> end(task);
            case SENDTO, SENDMSG, SENDMMSG, RECVMSG, RECVMMSG, BIND, CONNECT -> exchange(CHANNELS);
            case SEMTIMEDOP, MQ_TIMEDSEND, MQ_TIMEDRECEIVE -> exchange(CHANNELS);
            case POLL, PPOLL, SELECT, PSELECT6, EPOLL_WAIT, EPOLL_PWAIT, EPOLL_PWAIT2 -> heard.add(CHANNELS);
            case KILL, TKILL, RT_SIGQUEUEINFO -> signal(call.intAt(1));
            case TGKILL -> signal(call.intAt(2) == SIGURG ? 0 : call.intAt(2));
            case HARMLESS -> unnamed(call.registers().number());
            default -> {}
        }
    }

    private void unnamed(long call) {
        if (HarmlessCalls.passesAMessage(call)) {
            exchange(CHANNELS);
        } else if (HarmlessCalls.sendsASignal(call)) {
            told.add(SIGNALS);
        }
    }

    private void signal(int number) {
        if (number != 0) {
            told.add(SIGNALS);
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
        if (watched != null) {
            if (uses.contains(Use.MOVES_ON)) {
                exchange(offsetOf(watched));
            }
            return;
        }
        Status file = files.stat(task.proc("fd/" + descriptor));
        String name = nameOf(task, descriptor);
        if (file != null && (file.isPipe() || !name.startsWith("/"))) {
            exchange(CHANNELS);
        } else if (OutsideUses.mayHoldData(name)) {
            boolean changes = uses.contains(Use.CHANGES) || (uses.contains(Use.MOVES_ON) && handedDown.contains(name));
            usedOutside(name, changes ? Access.CHANGE : Access.LOOK);
        }
    }

    /** The other end of a pipe can tell, and so can whoever wants a lock. */
    private void close(Task task, IntPredicate descriptors) {
        for (int descriptor : RawFiles.descriptorsOf(task.tid)) {
            if (descriptors.test(descriptor)) {
                use(task, descriptor, List.of(Use.LOOKS));
            }
        }
    }

    /** Its parent and its children can tell. Any process may have adopted an orphan. */
    private void end(Task task) {
        close(task, each -> true);
        boolean isOrphan = !tree.hasProcess(task.lineage.parent);
        for (Task other : tree.tasks()) {
            boolean isKin = other.pid == task.lineage.parent || other.lineage.parent == task.pid;
            if (other.pid != task.pid && (isKin || isOrphan)) {
                exchange(inboxOf(other));
            }
        }
    }

    /** A folder on the way may be what another has made, moved or removed. */
    void usedOutside(String path, Access access) {
        if (!listening) {
            return;
        }
        List<String> names = List.of(NUMBER.matcher(path).replaceAll("").split("/", -1));
        names.forEach(name -> heard.add("file " + name));
        if (access == Access.LIST) {
            heard.add(LISTINGS);
        } else if (access != Access.LOOK) {
            told.add("file " + names.get(names.size() - 1));
            told.add(LISTINGS);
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

    private static String offsetOf(OpenFile file) {
        return "offset " + file.handle;
    }

    /** Takes the processes that have ended or changed meanwhile, and returns each contact once. */
    public Contacts take(Set<Long> lives) {
        lives.forEach(life -> told.add("life " + life));
        Contacts taken = listening ? new Contacts(Set.copyOf(heard), Set.copyOf(told)) : Contacts.NONE;
        heard.clear();
        told.clear();
        return taken;
    }
}
