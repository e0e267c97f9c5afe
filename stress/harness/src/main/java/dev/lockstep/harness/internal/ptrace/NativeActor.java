package dev.lockstep.harness.internal.ptrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.internal.driver.Contacts;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.Stretch;
import dev.lockstep.harness.internal.ptrace.kernel.SeccompFilter;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.ptrace.process.TracedShell;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A shell command as an actor. It leaves {@code <name>.exit}, {@code .stdout} and {@code .stderr} for checks. */
public final class NativeActor extends TreeActor {
    private static final int KILLED_CODE = 128 + 9;
    private static final int OUTCOME_BYTES = 1 << 20;

    private final Printed printed;

    NativeActor(String command, Path directory, Launch launch) {
        super(launch, start(command, directory, launch), Lodger.NONE);
        printed = new Printed(List.of(file(launch, "stdout"), file(launch, "stderr")));
        for (String kind : List.of("stdout", "stderr", "exit")) {
            launch.world().outside().output(launch.name(), file(launch, kind).toString());
        }
    }

    private static TracedShell start(String command, Path directory, Launch launch) {
        Map<String, String> environment = environment(launch.root(), launch.out());
        launch.world().clock().use();
        return new TracedShell(
                new ShellCommand(command, directory, environment, file(launch, "stdout"), file(launch, "stderr")),
                SeccompFilter.ACTOR,
                launch.world().lives().nextTree(),
                launch.world().deadline());
    }

    public static Driver driver(String command, Path directory) {
        return launch -> new NativeActor(command, directory, launch);
    }

    /** What actors, set-ups and checks are told. */
    public static Map<String, String> environment(Path root, Path out) {
        return Map.of("LOCKSTEP_ROOT", root.toString(), "LOCKSTEP_OUT", out.toString());
    }

    @Override
    void ended() {
        int code = shell.tree.exitCode();
        end(
                new Outcome.Exited(
                        code, tail(file(launch, "stdout"), OUTCOME_BYTES), tail(file(launch, "stderr"), OUTCOME_BYTES)),
                code);
    }

    @Override
    void beforeStep() {
        printed.mark();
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
        stretch = new Stretch(0, false, true, false, stepper.calls.liveness.endAll(), Contacts.NONE, Set.of());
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
    Path errorFile() {
        return file(launch, "stderr");
    }

    @Override
    public void close() {
        shell.close();

        if (outcome == null) {
            outcome = new Outcome.Killed();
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
