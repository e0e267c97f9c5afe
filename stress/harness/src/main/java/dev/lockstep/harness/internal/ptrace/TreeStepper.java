package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.calls.OutsideUses;
import dev.lockstep.harness.internal.ptrace.calls.Planner;
import dev.lockstep.harness.internal.ptrace.calls.WatchedRoot;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Presents a tree of processes as one sequence of steps. It runs on the tree's tracing thread. */
final class TreeStepper {
    private static final StepResult WAITS = StepResult.failed("blocked, while the rest of the actor goes on");

    private final ProcessTree tree;
    private final WatchedRoot root;
    private final Planner planner;
    private final CallQueue queue;
    private final Consumer<String> unmodelled;
    /** Tasks whose lock was refused since the actor last got anywhere. */
    private final Set<Task> blocked = new HashSet<>();

    private @Nullable Call next;
    private boolean exited;

    TreeStepper(TracedShell shell, Path root, OutsideUses outside, Consumer<String> unmodelled) {
        this.tree = shell.tree;
        this.root = new WatchedRoot(root, shell.files, outside);
        this.planner = new Planner(tree, this.root, shell.files, outside, unmodelled);
        this.queue = new CallQueue(tree, shell.files, planner, unmodelled);
        this.unmodelled = unmodelled;
        tree.report(tid -> outside.all().started(outside.actor(), tid), unmodelled);
    }

    @Nullable
    Operation pending() {
        Handling.Step step = nextStep();
        if (step != null) {
            return step.operation();
        }
        if (planner.hasLockInFlight()) {
            unmodelled.accept("sent a locked descriptor that none of its own processes received");
        }
        return exited ? null : Operation.exit();
    }

    /** Whether {@link #pending} would say the same again. This alone need not run on the tracing thread. */
    boolean pendingIsUnchanged() {
        return next == null || root.linksAreUnchanged();
    }

    private Handling.@Nullable Step nextStep() {
        for (boolean offered = next != null; ; offered = false) {
            if (next == null) {
                queue.settle();
                next = choose();
            }
            if (next == null) {
                return null;
            }
            root.forgetLinks();
            Handling.Step step = queue.admit(next);
            if (step != null) {
                return step;
            }
            if (offered) {
                unmodelled.accept("had a call that stopped being a step while it waited for its turn");
            }
            next = null;
        }
    }

    private @Nullable Call choose() {
        List<Call> waiting = tree.isAlive() ? queue.waiting() : List.of();
        if (waiting.size() > 1) {
            unmodelled.accept("had two file operations ready at once, in a pipeline or in threads,"
                    + " and only one of their orders was tried");
        }
        return waiting.stream()
                .filter(call -> !blocked.contains(call.task()))
                .findFirst()
                .orElse(waiting.isEmpty() ? null : waiting.get(0));
    }

    StepResult grant() {
        Handling.Step step = nextStep();
        if (step == null) {
            exited = true;
            return StepResult.OK;
        }
        Call call = take();
        if (call.syscall() == Syscall.EXIT_GROUP) {
            StepResult result = step.conclusion().apply(0);
            exited = step.operation().equals(Operation.exit());
            queue.release(call, call.registers(), () -> !tree.hasProcess(call.task().pid));
            blocked.clear();
            return result;
        }
        return run(call, step, step.issued());
    }

    StepResult fail(IoError error) {
        Handling.Step step = Objects.requireNonNull(nextStep(), "an exit cannot fail");
        Call call = take();
        Optional<OpenFile.Description> filled = call.task().descriptors.select(descriptor -> true).stream()
                .filter(file -> error == IoError.ENOSPC
                        && file.handle == step.operation().handle())
                .map(file -> file.description)
                .findFirst();
        Registers half =
                filled.isPresent() && !filled.get().diskFull && step.operation().op() == Op.WRITE ? halved(call) : null;
        filled.ifPresent(file -> file.diskFull = true);
        if (half == null) {
            return refuse(call, Errno.valueOf(error.name()));
        }
        StepResult result = run(call, step, half);
        filled.orElseThrow().cutShort = result.tookEffect();
        return result.tookEffect() ? StepResult.SHORT_WRITE : result;
    }

    StepResult refuseDeadlock() {
        return refuse(take(), Errno.EDEADLK);
    }

    private StepResult refuse(Call call, Errno errno) {
        queue.release(call, call.registers().skipped(-errno.number), () -> true);
        blocked.clear();
        return StepResult.failed(errno.name());
    }

    private Call take() {
        Call call = Objects.requireNonNull(next);
        next = null;
        return call;
    }

    private StepResult run(Call call, Handling.Step step, Registers issued) {
        Task task = call.task();
        Long returned = queue.run(call, issued);
        if (returned == null) {
            blocked.clear();
            if (call.syscall() == Syscall.EXECVE || call.syscall() == Syscall.EXECVEAT) {
                return step.conclusion().apply(0);
            }
            unmodelled.accept("lost a process to a signal while it waited for its turn");
            return StepResult.OK;
        }
        StepResult result = step.conclusion().apply(returned);
        boolean refused = result.equals(StepResult.BLOCKED);
        // Compilers rely on the kernel to leave the argument registers as they were.
        task.set(
                refused || step.preliminary()
                        ? call.registers().rewound()
                        : call.registers().withResult(returned));
        task.resume();
        if (!refused) {
            blocked.clear();
            return result;
        }
        blocked.add(task);
        StepResult waits = restGoesOn(task) ? WAITS : result;
        if (planner.hasTimer()) {
            unmodelled.accept("waited for a lock with a timer running, and no schedule lets a timer fire");
        }
        return waits;
    }

    /** An actor is blocked only if all of it is: a background job may yet do something, or release that very lock. */
    private boolean restGoesOn(Task refused) {
        queue.settle();
        do {
            if (!tree.isAlive() || queue.waiting().stream().anyMatch(call -> !blocked.contains(call.task()))) {
                return true;
            }
        } while (queue.awaitMoverBesides(refused));
        next = queue.waiting().stream()
                .filter(call -> call.task().equals(refused))
                .findFirst()
                .orElse(null);
        return next == null;
    }

    /** The write with the second half of its bytes left out, or null if it cannot be cut. */
    private static @Nullable Registers halved(Call call) {
        Registers whole = call.registers();
        return switch (call.syscall()) {
            case WRITE, PWRITE -> call.longAt(2) < 2 ? null : whole.withArgument(2, call.longAt(2) / 2);
            case WRITEV, PWRITEV, PWRITEV2 -> halvedVector(call);
            default -> null;
        };
    }

    // Whole buffers only: Go's stacks have no free space in which to describe part of one.
    private static @Nullable Registers halvedVector(Call call) {
        return call.intAt(2) < 2 ? null : call.registers().withArgument(2, call.intAt(2) / 2);
    }
}
