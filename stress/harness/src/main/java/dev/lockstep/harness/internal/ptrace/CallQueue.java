package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.ptrace.ProcessTree.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Lets a tree run: calls that are no steps go through, and those that are wait here, in order of ancestry. */
final class CallQueue {
    /** Most trees are at rest within this many looks. After that, looking less often leaves the core to the actor. */
    private static final int EAGER_LOOKS = 20;

    private static final long PAUSE_NANOS = 100_000;

    private final ProcessTree tree;
    private final Planner planner;
    private final Quiescence quiescence;
    private final Consumer<String> unmodelled;
    private final Map<Task, Call> waiting = new TreeMap<>(Task.BY_ANCESTRY);
    private final Map<Task, LongConsumer> returning = new HashMap<>();

    CallQueue(ProcessTree tree, RawFiles files, Planner planner, Consumer<String> unmodelled) {
        this.tree = tree;
        this.planner = planner;
        this.quiescence = new Quiescence(tree, files);
        this.unmodelled = unmodelled;
    }

    List<Call> waiting() {
        return List.copyOf(waiting.values());
    }

    /** Runs until the tree has ended, or is at rest with a call waiting. */
    void settle() {
        long lastEvent = System.nanoTime();
        int looks = 0;
        while (tree.isAlive()) {
            Event event = waiting.isEmpty() ? tree.await() : tree.poll();
            if (event == null && quiescence.isReached(lastEvent)) {
                event = tree.poll();
                if (event == null) {
                    return;
                }
            }
            if (event != null) {
                handle(event);
                lastEvent = System.nanoTime();
                looks = 0;
            } else if (++looks < EAGER_LOOKS) {
                Libc.call(Syscall.SCHED_YIELD, 0, 0, 0);
            } else {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    /** Gives the tree's other processes, if any will move by itself, the time to do so. Returns false if none will. */
    boolean awaitMoverBesides(Task task) {
        Event event = null;
        if (quiescence.hasMoverBesides(task.pid)) {
            LockSupport.parkNanos(10 * PAUSE_NANOS);
        } else if ((event = tree.poll()) == null) {
            return false;
        }
        if (event != null) {
            handle(event);
        }
        settle();
        return true;
    }

    /** Issues a waiting call with these registers. Returns its result, or null if the task ended instead. */
    @Nullable
    Long run(Call call, Registers issued) {
        Task task = call.task();
        waiting.remove(task);
        task.set(issued);
        task.resumeToSyscall();
        while (tree.isAlive()) {
            Event event = tree.await();
            if (event.task().equals(task) && event.reason() == ProcessTree.Reason.RETURNED) {
                Registers after = task.registers();
                return after == null ? null : after.result();
            }
            handle(event);
            boolean replaced = event.reason() == ProcessTree.Reason.EXECUTED && event.task().pid == task.pid;
            if (replaced || (event.task().equals(task) && event.reason() != ProcessTree.Reason.HANDLED)) {
                break;
            }
        }
        return null;
    }

    /** Resumes a waiting call with these registers, and runs the tree until the condition holds. */
    void release(Call call, Registers issued, BooleanSupplier done) {
        waiting.remove(call.task());
        call.task().set(issued);
        call.task().resume();
        while (tree.isAlive() && !done.getAsBoolean()) {
            handle(tree.await());
        }
    }

    /** Plans a call, and returns its step if it is one. Otherwise the call goes ahead. */
    Plan.@Nullable Step admit(Call call) {
        Task task = call.task();
        Plan plan = planner.plan(call);
        if (plan instanceof Plan.Step step) {
            waiting.put(task, call);
            return step;
        }
        waiting.remove(task);
        if (plan instanceof Plan.Follow follow) {
            returning.put(task, follow.bookkeeping());
            task.resumeToSyscall();
            return null;
        }
        if (plan instanceof Plan.Pass pass) {
            pass.bookkeeping().run();
        } else if (plan instanceof Plan.Refuse refuse) {
            refuse.bookkeeping().run();
            task.set(call.registers().skipped(-refuse.errno().number));
        } else if (plan instanceof Plan.Unmodelled unknown) {
            unmodelled.accept(unknown.what());
        }
        task.resume();
        return null;
    }

    private void handle(Event event) {
        Task task = event.task();
        switch (event.reason()) {
            case CALLING -> calling(task);
            case RETURNED -> {
                LongConsumer bookkeeping = returning.remove(task);
                Registers registers = task.registers();
                if (bookkeeping != null && registers != null) {
                    bookkeeping.accept(registers.result());
                }
                task.resume();
            }
            case EXECUTED -> {
                waiting.keySet().removeIf(other -> other.pid == task.pid);
                Releases.executed(task);
                task.resume();
            }
            case EXITING -> exiting(task);
            case GONE -> {
                abandon(task);
                if (!tree.hasProcess(task.pid) && planner.releases().holdsLastReference(task)) {
                    unmodelled.accept("lost a lock when one of its processes was killed");
                }
            }
            case HANDLED -> {}
        }
    }

    private void calling(Task task) {
        Registers registers = task.registers();
        if (registers == null) {
            return;
        }
        Syscall syscall = Syscall.of(registers.number());
        if (syscall == null || task.eventMessage() == SeccompFilter.FOREIGN_ABI) {
            unmodelled.accept("made a system call that the driver does not know, as 32-bit programs do");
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
        returning.remove(task);
        if (waiting.remove(task) != null) {
            unmodelled.accept("ended one of its threads or processes just before a file operation");
        }
    }
}
