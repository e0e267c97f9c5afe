package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import dev.lockstep.harness.internal.ptrace.time.VirtualCalls;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Runs a command that is not stepped, such as a set-up or a check, in virtual time. None of it outlives its shell. */
public final class Script {
    private static final List<Long> FILTER =
            SeccompFilter.stoppingAt(Stream.of(VirtualCalls.ALL, Looks.CALLS, SideEffects.CALLS)
                    .flatMap(Set::stream)
                    .toList());

    private final ProcessTree tree;
    private final VirtualClock clock;
    private final VirtualCalls virtual;
    private final Looks looks;
    private final SideEffects effects;
    private final Settling settling;
    private boolean connected;

    /** The exit code, and whose times and which listings the command saw. */
    public record Finished(int code, Sight sight) {}

    private Script(String name, TracedShell shell, World world) {
        clock = world.clock();
        tree = shell.tree;
        virtual = new VirtualCalls(name, tree, shell.files, clock, what -> {});
        looks = new Looks(shell.files);
        effects = new SideEffects(tree, shell.files, world.outside());
        var minder = new Minder();
        settling = new Settling(tree, shell.files, new CallQueue(tree, minder), virtual.timers, minder);
    }

    /** The name seeds its random bytes. */
    public static Finished run(String name, ShellCommand command, World world, Duration patience)
            throws TimeoutException {
        world.clock().use();
        try (var shell = new TracedShell(command, FILTER, world.lives().nextTree(), world.deadline())) {
            return shell.call(() -> new Script(name, shell, world).runToExit(), patience)
                    .orElseThrow(() -> new TimeoutException("slept for ever"));
        }
    }

    private Optional<Finished> runToExit() {
        settling.settle();
        if (!settling.passTime(Long.MAX_VALUE, timer -> false)) {
            return Optional.empty();
        }
        clock.advanceTo(virtual.timers.now());
        return Optional.of(new Finished(tree.exitCode(), looks.sight()));
    }

    private final class Minder implements CallQueue.Decider, Settling.Owner {
        @Override
        public Handling plan(Call call) {
            Optional<LongConsumer> afterwards = effects.after(call);
            if (call.syscall() == Syscall.CONNECT) {
                afterwards = afterwards.map(
                        effect -> effect.andThen(result -> connected |= result == 0 || Errno.EINPROGRESS.is(result)));
            }
            looks.record(call);
            return virtual.around(
                    call, afterwards.<Handling>map(Handling.Follow::new).orElse(Handling.PASS));
        }

        /** What one command of a set-up writes is older than what the next does. */
        @Override
        public void executed(Task task) {
            virtual.executed(task);
            clock.tickAt(virtual.timers.now());
        }

        @Override
        public void unmodelled(String what) {
            looks.loseTrack();
        }

        /** A set-up may tune a key derivation by timing it. */
        @Override
        public void computing(long nanos) {
            virtual.computed(nanos);
        }

        @Override
        public boolean isOver() {
            return !tree.isAlive() || tree.exitCode() >= 0;
        }

        @Override
        public boolean talksToAServer() {
            return connected;
        }
    }
}
