package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Glimpse;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps of an actor that is a traced tree of processes. Its kinds differ in how they begin and end. */
abstract class TreeActor implements ActorProcess {
    private static final int MESSAGE_BYTES = 2000;

    final Launch launch;
    final TracedShell shell;
    final TreeStepper stepper;

    TreeStepper.Turn turn = TreeStepper.Turn.OF_THE_OLDEST;
    Stretch stretch = Stretch.UNEVENTFUL;

    @Nullable
    Outcome outcome;

    private final Set<String> everUnmodelled = new HashSet<>();
    private final List<String> unmodelled = new ArrayList<>();
    private @Nullable List<Pending> next;
    private boolean hasJustStepped;

    TreeActor(Launch launch, TracedShell shell, Lodger lodger) {
        this.launch = launch;
        this.shell = shell;
        stepper = new TreeStepper(shell, launch, lodger, this::cannotModel);
    }

    /** Sets the outcome of an actor that has no step left. */
    abstract void ended();

    abstract Path errorFile();

    void beforeStep() {}

    @Override
    public @Nullable Operation pending() {
        return strands().stream().findFirst().map(Pending::operation).orElse(null);
    }

    @Override
    public List<Pending> strands() {
        if (outcome != null) {
            return List.of();
        }
        if (next == null || (!hasJustStepped && !stepper.calls.root.linksAreUnchanged())) {
            advance(() -> StepResult.OK);
        }
        hasJustStepped = false;
        List<Pending> found = requireNonNull(next);
        if (found.isEmpty()) {
            ended();
        }
        return found;
    }

    @Override
    public void speak(Dialect dialect) {
        stepper.calls.dialect = dialect;
    }

    @Override
    public void turnTo(String strand, long horizon, boolean stalled) {
        turn = new TreeStepper.Turn(strand, horizon, stalled);
    }

    @Override
    public StepResult grant() {
        return step(stepper::grant);
    }

    @Override
    public StepResult grantUnguarded() {
        return step(stepper::grantUnguarded);
    }

    @Override
    public StepResult fail(IoError error) {
        return step(taken -> stepper.fail(taken, error));
    }

    @Override
    public StepResult refuseDeadlock() {
        return step(stepper::refuseDeadlock);
    }

    private StepResult step(Function<TreeStepper.Turn, StepResult> step) {
        if (next == null) {
            strands();
        }
        beforeStep();
        TreeStepper.Turn taken = turn;
        turn = TreeStepper.Turn.OF_THE_OLDEST;
        StepResult result = advance(() -> step.apply(taken));
        hasJustStepped = true;
        return result;
    }

    @Override
    public boolean idleUntil(long time) {
        return advance(() -> stepper.idleUntil(time));
    }

    @Override
    public boolean keepsVirtualTime() {
        return true;
    }

    @Override
    public Glimpse glimpse() {
        return stepper.glimpses.take();
    }

    @Override
    public Stretch stretch() {
        return stretch;
    }

    @Override
    public Outcome outcome() {
        return outcome == null ? new Outcome.Running() : outcome;
    }

    final synchronized void cannotModel(String what) {
        if (everUnmodelled.add(what)) {
            unmodelled.add(what);
        }
    }

    @Override
    public synchronized List<String> takeUnmodelled() {
        List<String> taken = List.copyOf(unmodelled);
        unmodelled.clear();
        return taken;
    }

    @Override
    public String stderr() {
        return NativeActor.tail(errorFile(), MESSAGE_BYTES);
    }

    /** Takes a step and finds the next in one visit to the tracing thread, since a visit costs as much as a step. */
    private <T> T advance(Supplier<T> step) {
        return visit(() -> {
            T result = step.get();
            next = stepper.pending();
            stretch = stepper.takeStretch();
            return result;
        });
    }

    <T> T visit(Supplier<T> work) {
        try {
            return shell.call(work, launch.patience(), launch.world().deadline());
        } catch (TimeoutException e) {
            shell.close();
            outcome = new Outcome.Killed();
            throw new ActorFailure(
                    e.getMessage() + " with no file operation and no exit. It may be in a loop, have left a"
                            + " background job, or be waiting on a FIFO, a socket or a lock outside the root.");
        }
    }
}
