package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.time.Timer;
import dev.lockstep.harness.internal.ptrace.time.Timers;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * Clears a resident of an actor that has exited or been killed. Whatever its threads still try fails without reaching
 * the disk, and their timers run out, so that nothing of them is left to act in the next schedule.
 */
final class Eviction {
    /** A thread that goes on for longer, as a periodic one does, costs a new resident. */
    private static final int MOST_EVENTS = 300;

    /** A library's own thread may stay, once it has woken so often and touched no file. */
    private static final int QUIET_WAKES = 10;

    private static final int MOST_THREADS = 100;
    private static final Set<Op> RELEASES = EnumSet.of(Op.CLOSE, Op.UNLOCK);

    private Eviction() {}

    /** Returns whether the resident can take another job. It runs on the tracing thread. */
    static boolean clear(Resident resident, Lodging lodging, TreeStepper stepper) {
        ProcessTree tree = resident.shell.tree;
        ActorCalls calls = stepper.calls;
        // Nothing could keep a killed program from writing to its maps as it unwinds.
        boolean mapsAreInUse = !tree.root().descriptors.maps.isEmpty() && lodging.result() == null;
        if (mapsAreInUse || hasChildren(tree)) {
            return false;
        }
        lodging.die();
        calls.dialect = calls.dialect.with(Dialect.Option.OUTSIDE);
        Timers timers = calls.virtual.timers;
        int libraryWakes = 0;
        for (int events = 0; events < MOST_EVENTS; events++) {
            calls.settling.settle();
            if (calls.isOver() || hasChildren(tree)) {
                return false;
            }
            Optional<Timer> ofProgram = timers.first(timer -> !timer.isOfALibrary());
            if (!calls.queue.isEmpty()) {
                refuse(stepper, calls.queue.waiting().get(0));
                libraryWakes = 0;
            } else if (ofProgram.isPresent()) {
                timers.fire(ofProgram.get());
            } else if (!timers.isEmpty() && libraryWakes++ < QUIET_WAKES) {
                timers.first(timer -> true).ifPresent(timers::fire);
            } else {
                resident.uptime = calls.virtual.uptime();
                return resident.mailbox.isReady()
                        && !resident.mailbox.isSpent()
                        && tree.tasks().size() < MOST_THREADS;
            }
        }
        return false;
    }

    private static void refuse(TreeStepper stepper, Waiting waiting) {
        if (RELEASES.contains(waiting.step().operation().op())) {
            stepper.steps.grant(waiting);
        } else {
            stepper.steps.refuse(waiting, Errno.EIO);
        }
    }

    static boolean hasChildren(ProcessTree tree) {
        return tree.tasks().stream().anyMatch(task -> task.pid != tree.root().pid && !task.exiting);
    }
}
