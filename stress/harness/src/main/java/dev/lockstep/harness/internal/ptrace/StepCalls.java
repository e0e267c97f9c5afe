package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Lives;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Unguarded;
import dev.lockstep.harness.internal.ptrace.kernel.Errno;
import dev.lockstep.harness.internal.ptrace.kernel.Registers;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.OpenFile;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one waiting call happen, or fail. */
final class StepCalls {
    private static final Set<Syscall> AT_A_PLACE = EnumSet.of(Syscall.PREAD, Syscall.PREADV, Syscall.PREADV2);
    private static final Set<Syscall> OF_ATTRIBUTES = EnumSet.range(Syscall.SETXATTR, Syscall.FREMOVEXATTR);

    private final ProcessTree tree;
    private final ActorCalls calls;
    private final Lives lives;
    private final Glimpses glimpses;
    private long detail;

    StepCalls(ProcessTree tree, ActorCalls calls, Lives lives, Glimpses glimpses) {
        this.glimpses = glimpses;
        this.tree = tree;
        this.calls = calls;
        this.lives = lives;
    }

    /** What sets the last step apart from others of its kind on the same file. */
    long detail() {
        return detail;
    }

    StepResult grant(Waiting waiting) {
        Call call = waiting.call();
        Operation operation = waiting.step().operation();
        detail = 0;
        glimpses.before(call, operation.op());
        if (call.syscall() == Syscall.EXIT_GROUP) {
            StepResult result = waiting.step().conclusion().apply(0);
            calls.queue.release(call, call.registers(), () -> !tree.hasProcess(call.task().pid));
            return result;
        }
        if (operation.has(Flag.PROCESS) && lives.isGone(operation.handle())) {
            boolean byId = EnumSet.of(Syscall.KILL, Syscall.TKILL, Syscall.GETPGID, Syscall.GETSID)
                    .contains(call.syscall());
            return refuse(waiting, byId ? Errno.ESRCH : Errno.ENOENT);
        }
        return run(waiting, waiting.step().issued());
    }

    StepResult grantUnguarded(Waiting waiting) {
        detail = 0;
        glimpses.before(waiting.call(), waiting.step().operation().op());
        return run(waiting, Unguarded.of(waiting.call(), waiting.step()));
    }

    StepResult fail(Waiting waiting, IoError error) {
        Operation operation = waiting.step().operation();
        glimpses.before(waiting.call(), operation.op());
        Optional<OpenFile.Description> filled = opened(waiting).filter(file -> error == IoError.ENOSPC);
        ShortWrites.Half half = filled.isPresent() && !filled.get().diskFull && operation.op() == Op.WRITE
                ? halve(waiting.call())
                : null;
        filled.ifPresent(file -> file.diskFull = true);
        if (half == null) {
            return refuse(waiting, Errno.valueOf(error.name()));
        }
        StepResult result = run(
                new Waiting(
                        waiting.call(),
                        waiting.step().then(returned -> half.restore().run())),
                half.issued());
        filled.orElseThrow().cutShort = result.tookEffect();
        return result.tookEffect() ? StepResult.SHORT_WRITE : result;
    }

    private ShortWrites.@Nullable Half halve(Call call) {
        return calls.dialect.isPaced() ? ShortWrites.of(call, calls.files) : ShortWrites.asInVersion1(call);
    }

    StepResult refuse(Waiting waiting, Errno errno) {
        Call call = waiting.call();
        moveOn(call.task());
        calls.queue.release(call, call.registers().skipped(-errno.number), () -> true);
        return StepResult.failed(errno.name());
    }

    private static Optional<OpenFile.Description> opened(Waiting waiting) {
        return waiting.call().task().descriptors.select(descriptor -> true).stream()
                .filter(file -> file.handle == waiting.step().operation().handle())
                .map(file -> file.description)
                .findFirst();
    }

    private void moveOn(Task task) {
        calls.strands.forget(task);
        calls.refused.remove(task);
    }

    private StepResult run(Waiting waiting, Registers issued) {
        Call call = waiting.call();
        Task task = call.task();
        calls.queue.solo.begin(call, waiting.step());
        Long returned = calls.queue.run(call, issued);
        if (returned == null) {
            moveOn(task);
            if (call.syscall() == Syscall.EXECVE || call.syscall() == Syscall.EXECVEAT) {
                return waiting.step().conclusion().apply(0);
            }
            calls.unmodelled("lost a process to a signal while it waited for its turn");
            return StepResult.OK;
        }
        noteDetail(waiting, returned);
        glimpses.after(call, waiting.step().operation().op(), returned);
        StepResult result = waiting.step().conclusion().apply(returned);
        boolean refused = result.equals(StepResult.BLOCKED);
        // Compilers rely on the kernel to leave the argument registers as they were.
        task.set(
                refused || waiting.step().preliminary()
                        ? call.registers().rewound()
                        : call.registers().withResult(returned));
        task.resume();
        if (refused) {
            calls.refused.add(task);
        } else {
            moveOn(task);
        }
        return result;
    }

    private void noteDetail(Waiting waiting, long returned) {
        Call call = waiting.call();
        Op op = waiting.step().operation().op();
        if (OF_ATTRIBUTES.contains(call.syscall())) {
            // No footprint tells one attribute or value from another, so no two such steps may look alike.
            detail = System.nanoTime();
        } else if (AT_A_PLACE.contains(call.syscall())) {
            detail = call.longAt(3);
        } else if (op == Op.PAUSE) {
            detail = call.registers().number();
        } else if ((op == Op.READ || op == Op.LIST)
                && call.syscall() != Syscall.MMAP
                && call.syscall() != Syscall.LSEEK) {
            opened(waiting).ifPresent(file -> {
                detail = file.place;
                file.place += Math.max(0, returned);
            });
        }
    }
}
