package dev.lockstep.harness.internal.ptrace;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.ptrace.CallQueue.Waiting;
import dev.lockstep.harness.internal.ptrace.process.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job in a {@link Resident}, as an actor. */
final class ResidentActor extends TreeActor {
    private final Resident resident;
    private final Lodging lodging;
    private final Function<byte[], Outcome> outcomes;
    private final @Nullable Runnable afterwards;
    private @Nullable String finalStderr;
    private boolean reusable;

    ResidentActor(
            Resident resident,
            Launch launch,
            Lodging lodging,
            Function<byte[], Outcome> outcomes,
            @Nullable Runnable afterwards) {
        super(launch, resident.shell, lodging);
        this.resident = resident;
        this.lodging = lodging;
        this.outcomes = outcomes;
        this.afterwards = afterwards;
    }

    @Override
    void ended() {
        byte[] result = lodging.result();
        if (result == null) {
            int code = lodging.exitCode();
            leave(new Outcome.Killed(), false);
            throw new ActorFailure("crashed: its JVM ended with exit code " + code);
        }
        if (Eviction.hasChildren(shell.tree)) {
            cannotModel("left a child process running");
        }
        leave(outcomes.apply(result), true);
    }

    @Override
    public void kill() {
        leave(new Outcome.Killed(), !launch.realKill());
    }

    private void leave(Outcome how, boolean mayStay) {
        outcome = how;
        finalStderr = super.stderr();
        Set<Long> lives = stepper.calls.liveness.endAll();
        stretch = new Stretch(0, stretch.timely(), true, false, lives, stretch.contacts(), stretch.needs());
        reusable = mayStay && afterwards != null && isCleared();
        if (!reusable) {
            resident.close();
        }
    }

    private boolean isCleared() {
        try {
            return shell.isIdle()
                    && shell.call(() -> Eviction.clear(resident, lodging, stepper), launch.patience(), Deadline.NONE);
        } catch (TimeoutException stillRunning) {
            return false;
        }
    }

    @Override
    public String source() {
        Waiting waiting = launch.jvm().namesSources() ? stepper.callOf(turn) : null;
        Task task = waiting == null ? null : waiting.call().task();
        if (task == null || !task.lineage.isResident) {
            return "";
        }
        return visit(() -> resident.mailbox.sourceOf(task, () -> {
            stepper.calls.queue.handle(shell.tree.await());
            return shell.tree.isAlive();
        }));
    }

    @Override
    public boolean putOffAHook() {
        return lodging.putOffAHook;
    }

    @Override
    public List<String> takeNotes() {
        return Stream.generate(lodging.notes::poll).takeWhile(Objects::nonNull).toList();
    }

    @Override
    public synchronized List<String> takeUnmodelled() {
        Stream.generate(lodging.gaps::poll).takeWhile(Objects::nonNull).forEach(this::cannotModel);
        return super.takeUnmodelled();
    }

    @Override
    Path errorFile() {
        return resident.output;
    }

    @Override
    public String stderr() {
        return finalStderr == null ? super.stderr() : finalStderr;
    }

    /** The resident is handed on only now, since no later actor of this schedule may have its process id. */
    @Override
    public void close() {
        if (finalStderr == null) {
            leave(new Outcome.Killed(), outcome == null);
        }
        if (reusable && afterwards != null) {
            reusable = false;
            resident.forgetOutput();
            afterwards.run();
        }
    }
}
