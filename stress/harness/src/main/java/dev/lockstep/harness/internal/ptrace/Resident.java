package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.ptrace.calls.Call;
import dev.lockstep.harness.internal.ptrace.calls.Handling;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.kernel.Syscall;
import dev.lockstep.harness.internal.ptrace.process.ProcessTree;
import dev.lockstep.harness.internal.ptrace.process.Processors;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.StartingStack;
import dev.lockstep.harness.internal.ptrace.process.Task;
import dev.lockstep.harness.internal.ptrace.process.ThreadTag;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import dev.lockstep.internal.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A traced process that takes one job after another, so that a runtime starts once for many schedules. It starts in
 * real time, with no steps. All its threads but the one that then asks for a job are its runtime's own.
 */
public final class Resident implements AutoCloseable {
    final TracedShell shell;
    final Path output;
    final Mailbox mailbox = new Mailbox();

    /** What its monotonic clock showed last. */
    long uptime;

    private final Scratch scratch =
            Scratch.create(Path.of(System.getProperty("java.io.tmpdir")), "lockstep-", () -> {});
    private boolean closed;

    /** Returns while it starts. The function gets a directory that is its own, and gives its arguments. */
    public Resident(Function<Path, List<String>> arguments) throws IOException {
        output = Files.createFile(scratch.path().resolve("output"));
        String command = arguments.apply(scratch.path()).stream()
                .map(argument -> "'" + argument.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", "exec ", ""));
        shell = new TracedShell(
                new ShellCommand(command, Path.of(""), Map.of(), output, output),
                SeccompFilter.ACTOR,
                0,
                Deadline.NONE);
        shell.begin(this::boot);
    }

    private void boot() {
        ProcessTree tree = shell.tree;
        var queue = new CallQueue(tree, new Booting());
        while (tree.isAlive() && !mailbox.isReady()) {
            queue.handle(tree.await());
        }
        for (Task task : tree.tasks()) {
            if (!mailbox.isMain(task)) {
                task.tag = new ThreadTag(-1, ThreadTag.Owner.RUNTIME);
                Processors.release(task);
            }
        }
        tree.root().lineage.isResident = true;
        uptime = System.nanoTime();
    }

    private final class Booting implements CallQueue.Decider {
        @Override
        public Handling plan(Call call) {
            if (call.syscall() == Syscall.SCHED_GETAFFINITY) {
                return new Handling.Follow(bytes -> Processors.tell(call.task(), call.longAt(2), bytes));
            }
            Handling handling = mailbox.plan(call, letter -> Handling.PASS);
            return handling == null ? Handling.PASS : handling;
        }

        @Override
        public void executed(Task task) {
            StartingStack.tame(task, new SplittableRandom(0));
        }
    }

    /**
     * Gives it a job, as an actor.
     *
     * @param outcomes reads the body of {@link Mail#ENDS}
     * @param afterwards runs once the actor is closed, if the resident can take another job. With none it ends with the actor.
     */
    public ActorProcess run(
            Launch launch, byte[] job, Function<byte[], Outcome> outcomes, @Nullable Runnable afterwards) {
        launch.world().clock().use();
        launch.world().outside().output(launch.name(), output.toString());
        return new ResidentActor(this, launch, new Lodging(this, job), outcomes, afterwards);
    }

    void forgetOutput() {
        try {
            Files.write(output, new byte[0]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            shell.close();
            scratch.close();
        }
    }
}
