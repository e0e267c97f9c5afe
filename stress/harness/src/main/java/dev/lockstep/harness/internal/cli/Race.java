package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Shell;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Trace;
import dev.lockstep.harness.internal.ptrace.NativeActor;
import dev.lockstep.harness.internal.ptrace.Orphans;
import dev.lockstep.harness.internal.ptrace.Script;
import dev.lockstep.harness.internal.ptrace.ShellCommand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns a race file into an exploration. */
final class Race {
    private static final int OUTPUT_BYTES = 4000;
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;

    final RaceFile file;
    private final Duration patience;
    private @Nullable Trace lastTrace;
    private long scheduleStart;

    private record Finished(int code, String output) {}

    Race(RaceFile file, Duration patience) {
        this.file = file;
        this.patience = patience;
    }

    String name() {
        return file.file().toString();
    }

    Exploration exploration() {
        Shell.obstacle().ifPresent(obstacle -> {
            throw Abort.unusable(obstacle);
        });
        Orphans.adopt();
        Exploration exploration = Exploration.named(name())
                .withoutReport()
                .patience(patience)
                .setupWithOut(this::setUp)
                .atEnd("check", this::check);
        file.actors().forEach((name, command) -> exploration.actor(name, Shell.command(command, file.directory())));
        return exploration;
    }

    /** The last schedule that ran to its end. */
    Optional<Trace> lastTrace() {
        return Optional.ofNullable(lastTrace);
    }

    Duration timeInSchedule() {
        return Duration.ofNanos(System.nanoTime() - scheduleStart);
    }

    private void setUp(Path root, Path out) {
        Orphans.reap();
        Finished setup = run("setup", file.setup(), root, out);
        if (setup.code() != 0) {
            throw Abort.unusable("setup exited with code " + setup.code() + lastLine(setup.output()));
        }
        scheduleStart = System.nanoTime();
    }

    private void check(State state) {
        lastTrace = state.trace();
        file.actors().keySet().forEach(actor -> checkThatItRan(actor, state));
        Finished check = run("check", file.check(), state.root(), state.out());
        if (check.code() != 0) {
            throw new AssertionError(check.output().isBlank() ? "exit code " + check.code() : check.output());
        }
    }

    /** A mistyped command is a set-up error, whatever the check makes of it. */
    private void checkThatItRan(String actor, State state) {
        boolean touchedRoot =
                state.trace().steps().stream().anyMatch(step -> step.actor().equals(actor) && step.op() != Op.EXIT);
        if (touchedRoot || !(state.outcome(actor) instanceof Outcome.Exited exited)) {
            return;
        }
        if (exited.code() == NOT_FOUND || exited.code() == CANNOT_EXECUTE) {
            throw Abort.unusable("actor " + actor + " could not run its command" + lastLine(exited.stderr()));
        }
    }

    private Finished run(String what, String command, Path root, Path out) {
        if (command.isEmpty()) {
            return new Finished(0, "");
        }
        Path log = out.resolveSibling(what + ".log");
        try {
            int code = Script.run(
                    new ShellCommand(command, file.directory(), NativeActor.environment(root, out), log, log),
                    patience);
            return new Finished(code, code == 0 ? "" : NativeActor.tail(log, OUTPUT_BYTES));
        } catch (TimeoutException e) {
            throw Abort.unusable(what + " " + e.getMessage() + " and did not finish");
        } catch (IllegalStateException e) {
            throw Abort.unusable("cannot run " + what + ": " + e.getMessage());
        }
    }

    private static String lastLine(String output) {
        return output.strip()
                .lines()
                .reduce((earlier, later) -> later)
                .map(line -> ": " + line)
                .orElse("");
    }
}
