package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.StepResult;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Presents a tree of processes as one sequence of steps. It runs on the tree's tracing thread. */
final class Stepper {
    private static final StepResult WAITS = StepResult.failed("blocked, while the rest of the actor goes on");

    private final ProcessTree tree;
    private final WatchedRoot root;
    private final CallQueue queue;
    private final Consumer<String> unmodelled;
    /** Tasks whose lock was refused since the actor last got anywhere. */
    private final Set<Task> blocked = new HashSet<>();

    private @Nullable Call next;
    private boolean exited;

    Stepper(TracedShell shell, Path root, Mappings mappings, Consumer<String> unmodelled) {
        this.tree = shell.tree;
        this.root = new WatchedRoot(root, shell.files);
        var planner = new Planner(tree, this.root, shell.files, mappings);
        this.queue = new CallQueue(tree, shell.files, planner, unmodelled);
        this.unmodelled = unmodelled;
    }

    @Nullable
    Operation pending() {
        Plan.Step step = nextStep();
        if (step != null) {
            return step.operation();
        }
        return exited ? null : Operation.exit();
    }

    /** Whether {@link #pending} would say the same again. This alone need not run on the tracing thread. */
    boolean pendingIsUnchanged() {
        return next == null || root.linksAreUnchanged();
    }

    private Plan.@Nullable Step nextStep() {
        while (true) {
            if (next == null) {
                queue.settle();
                next = choose();
            }
            if (next == null) {
                return null;
            }
            root.forgetLinks();
            Plan.Step step = queue.admit(next);
            if (step != null) {
                return step;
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
        Plan.Step step = nextStep();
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
        Plan.Step step = Objects.requireNonNull(nextStep(), "an exit cannot fail");
        Call call = take();
        OpenFile file = call.task().descriptors.get(call.intAt(0));
        Registers half = error == IoError.ENOSPC && step.operation().op() == Op.WRITE ? halved(call) : null;
        if (half != null && file != null) {
            StepResult result = run(call, step, half);
            file.diskFull = result.tookEffect();
            return result.tookEffect() ? StepResult.SHORT_WRITE : result;
        }
        queue.release(call, call.registers().skipped(-Errno.valueOf(error.name()).number), () -> true);
        return StepResult.failed(error.name());
    }

    private Call take() {
        Call call = Objects.requireNonNull(next);
        next = null;
        return call;
    }

    private StepResult run(Call call, Plan.Step step, Registers issued) {
        Task task = call.task();
        Long returned = queue.run(call, issued);
        if (returned == null) {
            if (call.syscall() != Syscall.EXECVE && call.syscall() != Syscall.EXECVEAT) {
                unmodelled.accept("lost a process to a signal while it waited for its turn");
            }
            blocked.clear();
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
        return restGoesOn(task) ? WAITS : result;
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
