package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles.Status;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Descriptors that come to be for a watched file by another way than opening it: it is moved in, or they are sent. */
final class Handovers {
    private static final int SOL_SOCKET = 1;
    private static final int SCM_RIGHTS = 1;
    private static final int MESSAGE_IN_VECTOR_BYTES = 64;
    private static final int CONTROL_HEADER_BYTES = 16;
    private static final int MOST_CONTROL_BYTES = 1 << 16;
    private static final int MOST_MESSAGES = 1024;

    private final ProcessTree tree;
    private final WatchedRoot root;
    private final RawFiles files;
    private final LongSupplier handles;
    private final Consumer<String> unmodelled;
    private final List<OpenFile> inFlight = new ArrayList<>();

    Handovers(ProcessTree tree, WatchedRoot root, RawFiles files, LongSupplier handles, Consumer<String> unmodelled) {
        this.tree = tree;
        this.root = root;
        this.files = files;
        this.handles = handles;
        this.unmodelled = unmodelled;
    }

    /** Starts to watch what the actor has open of a file, or below a directory, that has just been given this name. */
    List<StepResult.Arrival> arrived(String raw) {
        Status arrival = files.lstat(raw);
        if (arrival == null) {
            return List.of();
        }
        Map<String, OpenFile> openings = new HashMap<>();
        List<StepResult.Arrival> arrivals = new ArrayList<>();
        for (Task task : tree.tasks().stream().sorted(Task.BY_ANCESTRY).toList()) {
            for (int descriptor : RawFiles.descriptorsOf(task.tid)) {
                Status status =
                        task.descriptors.get(descriptor) == null ? files.stat(task.proc("fd/" + descriptor)) : null;
                if (status != null) {
                    String name = status.identity().equals(arrival.identity()) ? raw : root.nameOf(task, descriptor);
                    if (name != null && root.contains(name) && status.links() > 0) {
                        arrivals.add(adopt(task, descriptor, status, RawFiles.text(name), openings));
                    }
                }
            }
            if (files.read(task.proc("maps")).lines().anyMatch(map -> isSharedMapOf(map, arrival))) {
                unmodelled.accept("had a shared mmap of " + root.shown(RawFiles.text(raw)) + " when it moved it in");
            }
        }
        return arrivals;
    }

    private boolean isSharedMapOf(String map, Status file) {
        return map.matches("\\S+ rw.s \\S+ \\S+ " + file.inode() + " .*");
    }

    private StepResult.Arrival adopt(
            Task task, int descriptor, Status status, String path, Map<String, OpenFile> openings) {
        DescriptorInfo info = DescriptorInfo.of(task, descriptor, files);
        // The kernel lists a lock under just those descriptors that share the opening which holds it.
        String opening = status.identity() + info.isWritable() + info.lock("FLOCK") + info.lock("OFDLCK");
        OpenFile file = openings.computeIfAbsent(
                opening,
                unused -> new OpenFile(handles.getAsLong(), status.identity(), path, info.isWritable(), false));
        task.descriptors.put(descriptor, file);
        List<Operation> locks = new ArrayList<>();
        info.lock("FLOCK").ifPresent(lock -> {
            file.description.flock = lock;
            locks.add(file.step(lock));
        });
        info.lock("OFDLCK").ifPresent(lock -> {
            file.description.rangeLocked = true;
            locks.add(file.step(lock, Flag.FCNTL));
        });
        info.lock("POSIX").ifPresent(lock -> {
            task.descriptors.setProcessLock(file, true);
            locks.add(file.step(lock, Flag.FCNTL));
        });
        return new StepResult.Arrival(file.handle, path, file.writable, locks);
    }

    void send(Call call) {
        int messages = call.syscall() == Syscall.SENDMMSG ? call.intAt(2) : 1;
        for (int descriptor : passedIn(call, messages)) {
            OpenFile file = call.task().descriptors.get(descriptor);
            if (file != null) {
                file.description.sent = true;
                inFlight.add(file);
            }
        }
    }

    Handling receive(Call call) {
        return new Handling.Follow(result -> {
            int messages = result < 0 ? 0 : call.syscall() == Syscall.RECVMMSG ? (int) result : 1;
            passedIn(call, messages).forEach(descriptor -> received(call.task(), descriptor));
        });
    }

    private void received(Task task, int descriptor) {
        Status status = files.stat(task.proc("fd/" + descriptor));
        inFlight.stream()
                .filter(file -> status != null && file.identity.equals(status.identity()))
                .findFirst()
                .ifPresent(file -> {
                    inFlight.remove(file);
                    task.descriptors.put(descriptor, file.received());
                });
    }

    /** A lock on such a descriptor ends with the socket, or in another actor. */
    boolean hasLockInFlight() {
        return inFlight.stream().anyMatch(OpenFile::isLocked);
    }

    // struct msghdr has its control data at 32 and their length at 40. Each begins with a length, a level and a type.
    private static List<Integer> passedIn(Call call, int messages) {
        Task task = call.task();
        List<Integer> descriptors = new ArrayList<>();
        for (int index = 0; index < Math.min(messages, MOST_MESSAGES); index++) {
            long message = call.longAt(1) + (long) index * MESSAGE_IN_VECTOR_BYTES;
            long control = task.peek(message + 32);
            long end = control + Math.min(task.peek(message + 40), MOST_CONTROL_BYTES);
            while (control + CONTROL_HEADER_BYTES <= end) {
                long length = Math.max(CONTROL_HEADER_BYTES, Math.min(task.peek(control), end - control));
                if (task.peek(control + 8) == ((long) SCM_RIGHTS << 32 | SOL_SOCKET)) {
                    for (long at = CONTROL_HEADER_BYTES; at + Integer.BYTES <= length; at += Integer.BYTES) {
                        descriptors.add((int) task.peek(control + at));
                    }
                }
                control += (length + 7) & -8L;
            }
        }
        return descriptors;
    }
}
