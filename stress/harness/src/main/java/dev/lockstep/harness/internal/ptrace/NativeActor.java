package dev.lockstep.harness.internal.ptrace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.ActorFailure;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Pending;
import dev.lockstep.harness.internal.driver.StepResult;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shell command as an actor. It leaves {@code <name>.exit}, {@code .stdout} and {@code .stderr} for checks. */
public final class NativeActor implements ActorProcess {
    private static final int KILLED_CODE = 128 + 9;
    private static final int OUTCOME_BYTES = 1 << 20;
    private static final int MESSAGE_BYTES = 2000;

    private final Launch launch;
    private final TracedShell shell;

    private final TreeStepper stepper;
    private final Printed printed;
    private final Set<String> everUnmodelled = new HashSet<>();
    private final List<String> unmodelled = new ArrayList<>();
    private @Nullable List<Pending> next;
    private TreeStepper.Turn turn = TreeStepper.Turn.OF_THE_OLDEST;
    private Stretch stretch = Stretch.UNEVENTFUL;
    private @Nullable Outcome outcome;

    NativeActor(String command, Path directory, Launch launch) {
        Map<String, String> environment = environment(launch.root(), launch.out());
        this.launch = launch;
        printed = new Printed(List.of(file(launch, "stdout"), file(launch, "stderr")));
        launch.world().clock().use();
        this.shell = new TracedShell(
                new ShellCommand(command, directory, environment, file(launch, "stdout"), file(launch, "stderr")),
                SeccompFilter.ACTOR,
                launch.world().lives().nextTree(),
                launch.world().deadline());
        this.stepper = new TreeStepper(shell, launch, this::cannotModel);
        for (String kind : List.of("stdout", "stderr", "exit")) {
            launch.world().outside().output(launch.name(), file(launch, kind).toString());
        }
    }

    public static Driver driver(String command, Path directory) {
        return launch -> new NativeActor(command, directory, launch);
    }

    /** What actors, set-ups and checks are told. */
    public static Map<String, String> environment(Path root, Path out) {
        return Map.of("LOCKSTEP_ROOT", root.toString(), "LOCKSTEP_OUT", out.toString());
    }

    @Override
    public @Nullable Operation pending() {
        return strands().stream().findFirst().map(Pending::operation).orElse(null);
    }

    @Override
    public List<Pending> strands() {
        if (outcome != null) {
            return List.of();
        }
        if (next == null || !stepper.calls.root.linksAreUnchanged()) {
            advance(() -> StepResult.OK);
        }
        if (requireNonNull(next).isEmpty()) {
            int code = shell.tree.exitCode();
            end(
                    new Outcome.Exited(
                            code,
                            tail(file(launch, "stdout"), OUTCOME_BYTES),
                            tail(file(launch, "stderr"), OUTCOME_BYTES)),
                    code);
        }
        return next;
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
        printed.mark();
        TreeStepper.Turn taken = turn;
        turn = TreeStepper.Turn.OF_THE_OLDEST;
        return advance(() -> step.apply(taken));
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
    public Stretch stretch() {
        return stretch;
    }

    @Override
    public Optional<String> couldNotRun() {
        return outcome instanceof Outcome.Exited exited
                ? ShellComplaint.in(exited.code(), exited.stderr())
                : Optional.empty();
    }

    @Override
    public void kill() {
        end(new Outcome.Killed(), KILLED_CODE);
        stretch = new Stretch(0, false, true, false, stepper.calls.liveness.endAll(), Set.of());
    }

    @Override
    public String printedSinceStep() {
        return printed.sinceMark();
    }

    @Override
    public void takeBackOutput() {
        printed.takeBack();
    }

    private void end(Outcome how, int code) {
        shell.close();
        outcome = how;
        try {
            Files.writeString(file(launch, "exit"), code + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Outcome outcome() {
        return outcome == null ? new Outcome.Running() : outcome;
    }

    private synchronized void cannotModel(String what) {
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
        return tail(file(launch, "stderr"), MESSAGE_BYTES);
    }

    @Override
    public void close() {
        shell.close();

        if (outcome == null) {
            outcome = new Outcome.Killed();
        }
    }

    /** Takes a step and finds the next in one visit to the tracing thread, since a visit costs as much as a step. */
    private <T> T advance(Supplier<T> step) {
        try {
            return shell.call(
                    () -> {
                        T result = step.get();
                        next = stepper.pending();
                        stretch = stepper.takeStretch();
                        return result;
                    },
                    launch.patience());
        } catch (TimeoutException e) {
            shell.close();
            outcome = new Outcome.Killed();
            throw new ActorFailure(
                    e.getMessage() + " with no file operation and no exit. It may be in a loop, have left a"
                            + " background job, or be waiting on a FIFO, a socket or a lock outside the root.");
        }
    }

    private static Path file(Launch launch, String extension) {
        return launch.out().resolve(launch.name() + "." + extension);
    }

    /** The end of an output file, which the command is free to have removed. */
    public static String tail(Path file, int bytes) {
        try (var output = new RandomAccessFile(file.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(bytes, output.length())];
            output.seek(output.length() - end.length);
            output.readFully(end);
            return new String(end, UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
