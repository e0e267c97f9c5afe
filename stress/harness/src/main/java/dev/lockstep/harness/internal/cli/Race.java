package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.Invariant;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Peek;
import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.Observation;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.ptrace.NativeActor;
import dev.lockstep.harness.internal.ptrace.PassedEnds;
import dev.lockstep.harness.internal.ptrace.Script;
import dev.lockstep.harness.internal.ptrace.SetUps;
import dev.lockstep.harness.internal.ptrace.ShellComplaint;
import dev.lockstep.harness.internal.ptrace.Support;
import dev.lockstep.harness.internal.ptrace.UnseenPeek;
import dev.lockstep.harness.internal.ptrace.process.Orphans;
import dev.lockstep.harness.internal.ptrace.process.Processors;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.trace.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a race file into a plan, and runs its set-up and its check. */
final class Race implements Plan.Preparation {
    private static final int OUTPUT_BYTES = 4000;

    final RaceFile file;
    private final Duration patience;
    private final List<String> ignored;
    private final Map<Path, SetUps> setUps = new ConcurrentHashMap<>();
    private final PassedEnds passedEnds = new PassedEnds();
    private volatile boolean observeCanRun;
    private volatile boolean observeHasPrinted;
    private volatile boolean checkCanRun;

    private record Finished(int code, String output, Sight sight) {
        Optional<String> complaint() {
            return ShellComplaint.in(code, output);
        }
    }

    Race(RaceFile file, Duration patience, List<String> ignored) {
        this.ignored = ignored;
        this.file = file;
        this.patience = patience;
    }

    String name() {
        return file.name();
    }

    /** All that says what is raced. */
    String commands() {
        // Each machine may have the folder in another place.
        Path from = file.from() == null ? null : file.from().normalize().getFileName();
        return Arrays.asList(
                        from,
                        file.directory() == null,
                        file.setup(),
                        file.check(),
                        file.observe(),
                        file.actors(),
                        ignored)
                .toString();
    }

    PlanBuilder plan() {
        Support.obstacle().ifPresent(obstacle -> {
            throw Abort.unusable(obstacle);
        });
        Orphans.adopt();
        PlanBuilder plan = new PlanBuilder(name());
        plan.patience(patience);
        file.actors()
                .forEach((name, command) -> plan.actor(
                        name,
                        launch -> NativeActor.driver(command, directoryFor(launch.root()))
                                .start(launch)));
        return plan;
    }

    @Override
    public boolean keepsVirtualTime() {
        return true;
    }

    @Override
    public Peek peek() {
        return new UnseenPeek();
    }

    @Override
    public <T> T during(Supplier<T> schedule) {
        try (Processors.Claim processor = Processors.claim()) {
            return schedule.get();
        }
    }

    @Override
    public Plan.Checks prepare(Path root, Path out, World world) throws IOException {
        Orphans.reap();
        if (file.from() != null || !file.setup().isEmpty()) {
            setUps.computeIfAbsent(root, unused -> new SetUps()).fill(root, world, () -> setUp(root, out, world));
        }
        var sight = new AtomicReference<>(Sight.NOTHING);
        Invariant check = state -> {
            Supplier<Sight> checking = () -> judge(run("check", file.check(), root, out, world));
            // An observer would see what the check has left.
            sight.set(
                    file.observe() == null && !file.check().isEmpty()
                            ? passedEnds.check(root, world, checking)
                            : checking.get());
        };
        return new Plan.Checks(List.of(), List.of(new Check("check", check, sight::get)), observer(root, out, world));
    }

    boolean observedNothing() {
        return observeCanRun && !observeHasPrinted;
    }

    private Path directoryFor(Path root) {
        return Objects.requireNonNullElse(file.directory(), root);
    }

    private Plan.@Nullable Observer observer(Path root, Path out, World world) {
        String command = file.observe();
        if (command == null || command.isEmpty()) {
            return command == null
                    ? null
                    : new Plan.Observer(() -> Observation.ofTree(root, ignored), () -> Sight.NOTHING);
        }
        var sight = new AtomicReference<>(Sight.NOTHING);
        return new Plan.Observer(
                () -> {
                    Path output = out.resolveSibling("observed");
                    Finished observed = run("observe", command, root, out, world, output);
                    // One that fails at every end would call them all the same.
                    if (observed.code() != 0 && !observeCanRun) {
                        throw Abort.unusable("observe exited with code " + observed.code()
                                + " after the actors had run in turn" + lastLine(observed.output()));
                    }
                    observeCanRun = true;
                    observeHasPrinted |= Files.size(output) > 0;
                    sight.set(observed.sight());
                    return Observation.ofCommand(output, observed.code());
                },
                sight::get);
    }

    private void setUp(Path root, Path out, World world) {
        Path from = file.from();
        String copy = from == null
                ? ""
                : "cp -a " + Output.shellWord(from + "/.")
                        + " \"$LOCKSTEP_ROOT\" && chmod u+w \"$LOCKSTEP_ROOT\" || exit\n";
        Finished setup = run("setup", copy + file.setup(), root, out, world);
        if (setup.code() != 0) {
            throw Abort.unusable("setup exited with code " + setup.code() + lastLine(setup.output()));
        }
    }

    private Sight judge(Finished check) {
        Optional<String> complaint = check.complaint();
        if (complaint.isPresent() && !checkCanRun && !checkRunsElsewhere()) {
            throw Abort.unusable("cannot run check: " + complaint.get());
        }
        checkCanRun = true;
        if (check.code() != 0) {
            throw new AssertionError(check.output().isBlank() ? "exit code " + check.code() : check.output());
        }
        return check.sight();
    }

    /** A check may run a program that the actors have taken away, which is a finding and no typing error. */
    private boolean checkRunsElsewhere() {
        var runs = new AtomicBoolean();
        Plan inTurn = plan().build((root, out, world) -> {
            setUp(root, out, world);
            Invariant tryCheck = state -> runs.set(
                    run("check", file.check(), root, out, world).complaint().isEmpty());
            return new Plan.Checks(List.of(), List.of(new Check("check", tryCheck)));
        });
        Explorer.replay(inTurn, Schedule.parse("@2"));
        try (RunDirectories alone = RunDirectories.create();
                World world = World.around(alone.root(), VirtualClock.Origin.PRESENT, Deadline.NONE)) {
            setUp(alone.root(), alone.out(), world);
            Finished check = run("check", file.check(), alone.root(), alone.out(), world);
            return runs.get() || (check.code() == 0 && check.complaint().isEmpty());
        }
    }

    private Finished run(String what, String command, Path root, Path out, World world) {
        return run(what, command, root, out, world, out.resolveSibling(what + ".log"));
    }

    private Finished run(String what, String command, Path root, Path out, World world, Path output) {
        if (command.isEmpty()) {
            return new Finished(0, "", Sight.NOTHING);
        }
        Path log = out.resolveSibling(what + ".log");
        var shell = new ShellCommand(command, directoryFor(root), NativeActor.environment(root, out), output, log);
        try {
            Script.Finished ended = Script.run(what, shell, world, patience);
            return new Finished(ended.code(), NativeActor.tail(log, OUTPUT_BYTES), ended.sight());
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
