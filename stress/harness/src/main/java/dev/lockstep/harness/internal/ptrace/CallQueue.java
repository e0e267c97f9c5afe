package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.HarmlessCalls;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree.Event;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Lets a tree run: calls that are no steps go through, and those that are wait here, in order of ancestry. */
final class CallQueue {
    /** A signal that is pending makes these return early, with part of their work done. */
    private static final Set<Syscall> CUT_SHORT_BY_SIGNALS = EnumSet.of(
            Syscall.GETDENTS, Syscall.GETDENTS64, Syscall.SENDFILE, Syscall.COPY_FILE_RANGE, Syscall.FALLOCATE);

    private static final long ALL_SIGNALS = -1;

    final Solo solo;

    private final ProcessTree tree;
    private final Decider decider;
    private final Map<Task, Waiting> waiting = new TreeMap<>(Task.BY_ANCESTRY);

    record Waiting(Call call, Handling.Step step) {}

    /** Decides on a tree's calls, and hears what becomes of its tasks. */
    interface Decider {
        Handling plan(Call call);

        void executed(Task task);

        default void unmodelled(String what) {}

        /** The task has ended while its call waited. */
        default void abandoned(Task task) {}

        default void gone(Task task) {}

        default void ran(Task task) {}

        /** The call is about to go ahead. */
        default void made(Call call, boolean isStep) {}
    }

    CallQueue(ProcessTree tree, Decider decider) {
        this.tree = tree;
        this.decider = decider;
        solo = new Solo(tree);
    }

    List<Waiting> waiting() {
        return List.copyOf(waiting.values());
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    @Nullable
    Waiting of(Task task) {
        return waiting.get(task);
    }

    /** Issues a waiting call with these registers. Returns its result, or null if the task ended instead. */
    @Nullable
    Long run(Call call, Registers issued) {
        Task task = call.task();
        waiting.remove(task);
        decider.made(call, true);
        if (!CUT_SHORT_BY_SIGNALS.contains(call.syscall())) {
            return issue(task, issued);
        }
        // Blocking a signal that is already pending takes hold only on the way out of the kernel, so go round once.
        long mask = task.blockSignals(ALL_SIGNALS);
        task.set(call.registers().rewound().withNumber(-1));
        task.resume();
        Long result = reaches(task, ProcessTree.Reason.CALLING) ? issue(task, issued) : null;
        task.blockSignals(mask);
        return result;
    }

    private @Nullable Long issue(Task task, Registers issued) {
        task.set(issued);
        task.resumeToSyscall();
        Registers after = reaches(task, ProcessTree.Reason.RETURNED) ? task.registers() : null;
        return after == null ? null : after.result();
    }

    /** Runs the tree until the task stops for that reason, or ends or is replaced instead. */
    private boolean reaches(Task task, ProcessTree.Reason stop) {
        while (tree.isAlive()) {
            Event event = tree.await();
            if (event.task().equals(task) && event.reason() == stop) {
                return true;
            }
            handle(event);
            boolean replaced = event.reason() == ProcessTree.Reason.EXECUTED && event.task().pid == task.pid;
            if (replaced || (event.task().equals(task) && event.reason() != ProcessTree.Reason.HANDLED)) {
                break;
            }
        }
        return false;
    }

    /** Resumes a waiting call with these registers, and runs the tree until the condition holds. */
    void release(Call call, Registers issued, BooleanSupplier done) {
        waiting.remove(call.task());
        decider.made(call, true);
        call.task().set(issued);
        call.task().resume();
        while (tree.isAlive() && !done.getAsBoolean()) {
            handle(tree.await());
        }
    }

    /** Decides on a call, and returns its step if it is one. Otherwise the call goes ahead. */
    Handling.@Nullable Step admit(Call call) {
        Task task = call.task();
        Handling handling = decider.plan(call);
        if (handling instanceof Handling.Step step) {
            waiting.put(task, new Waiting(call, step));
            return step;
        }
        waiting.remove(task);
        solo.passed(call, handling);
        if (!(handling instanceof Handling.Answer || handling instanceof Handling.Hold)) {
            decider.made(call, false);
        }
        if (handling instanceof Handling.Follow follow) {
            task.returning = follow.bookkeeping();
            task.resumeToSyscall();
            return null;
        }
        if (handling instanceof Handling.Swap swap) {
            task.returning = result -> task.set(swap.afterwards().apply(result));
            task.set(swap.issued());
            task.resumeToSyscall();
            return null;
        }
        if (handling instanceof Handling.Hold) {
            return null;
        }
        if (handling instanceof Handling.Answer answer) {
            task.set(call.registers().skipped(answer.result()));
        } else if (handling instanceof Handling.Pass pass) {
            pass.bookkeeping().run();
        } else if (handling instanceof Handling.Refuse refuse) {
            refuse.bookkeeping().run();
            task.set(call.registers().skipped(-refuse.errno().number));
        } else if (handling instanceof Handling.Unmodelled unknown) {
            decider.unmodelled(unknown.what());
        }
        task.resume();
        return null;
    }

    void handle(Event event) {
        Task task = event.task();
        solo.saw(event);
        decider.ran(task);
        switch (event.reason()) {
            case CALLING -> calling(task);
            case RETURNED -> {
                LongConsumer bookkeeping = task.returning;
                task.returning = null;
                Registers registers = task.registers();
                if (bookkeeping != null && registers != null) {
                    bookkeeping.accept(registers.result());
                }
                task.resume();
            }
            case EXECUTED -> {
                List.copyOf(waiting.keySet()).stream()
                        .filter(other -> other.pid == task.pid)
                        .forEach(this::abandon);
                task.returning = null;
                decider.executed(task);
                task.resume();
            }
            case EXITING -> exiting(task);
            case GONE -> {
                abandon(task);
                decider.gone(task);
            }
            case HANDLED -> {}
        }
    }

    private void calling(Task task) {
        Registers registers = task.registers();
        if (registers == null) {
            return;
        }
        Syscall syscall =
                HarmlessCalls.contains(registers.number()) ? Syscall.HARMLESS : Syscall.of(registers.number());
        boolean foreign = !registers.isAfterSyscallInstruction() && task.eventMessage() == SeccompFilter.FOREIGN_ABI;
        if (syscall == null || foreign) {
            decider.unmodelled(
                    foreign
                            ? "made a 32-bit system call"
                            : "made system call " + registers.number() + ", which the driver does not know");
            task.resume();
        } else {
            admit(new Call(task, syscall, registers));
        }
    }

    /** A process that dies of a signal never calls exit. Its last thread waits here as if it had. */
    private void exiting(Task task) {
        abandon(task);
        boolean announced = task.exiting;
        task.exiting = true;
        Registers registers = announced ? null : task.registers();
        if (registers != null && tree.tasks().stream().allMatch(other -> other.pid != task.pid || other.exiting)) {
            admit(new Call(task, Syscall.EXIT_GROUP, registers));
        } else {
            task.resume();
        }
    }

    private void abandon(Task task) {
        task.returning = null;
        if (waiting.remove(task) != null) {
            decider.abandoned(task);
        }
    }
}
