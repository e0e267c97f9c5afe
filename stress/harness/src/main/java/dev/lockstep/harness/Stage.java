package dev.lockstep.harness;

import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.Footprints;
import dev.lockstep.harness.internal.ptrace.Support;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Choice;
import dev.lockstep.harness.internal.run.Menu;
import dev.lockstep.harness.internal.run.Offer;
import dev.lockstep.harness.internal.run.PowerCut;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.RunOptions;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A fresh directory, and actors that a test moves over it step by step. The {@link Lockstep} extension passes one to a
 * test and closes it. Use it from one thread.
 */
public final class Stage implements AutoCloseable {
    private static final int MAX_STEPS = 50_000;
    private static final Dialect SCRIPTED = Dialect.LATEST.with(Dialect.Option.SCRIPTED);

    private final RunDirectories scratch = RunDirectories.create();
    private final World world = World.around(scratch.root(), VirtualClock.Origin.PRESENT, Deadline.NONE);
    private final Run run = new Run(
            scratch, new RunOptions(false, true, false, RunOptions.defaultPatience()), Footprints.Detail.PLAIN, world);
    private final List<Check> eachStep = new ArrayList<>();
    private final List<Check> atEnd = new ArrayList<>();
    private final Set<Integer> uncounted = new HashSet<>();
    private Dialect counting = Dialect.FIRST;
    private Dialect scripted = SCRIPTED;
    private String aboutTheCut = "";
    private String name;
    private boolean named;
    private String failure = "";
    private boolean closed;

    Stage(String name) {
        this.name = name;
        run.speak(SCRIPTED);
    }

    /** Opens a stage without JUnit. The name is that of its timeline, should it fail. */
    public static Stage open(String name) {
        return new Stage(name);
    }

    /** Returns the shared directory, on the default file system. What the test itself does there is not stepped. */
    public Path root() {
        return scratch.root();
    }

    /** Starts a program in a warm JVM, and returns it stopped before its first step. */
    public <T> Actor<T> actor(String name, Program<T> program) {
        return actor(name, Role.of(program));
    }

    /** Starts code with no result in a warm JVM, and returns it stopped before its first step. */
    public Actor<Void> actor(String name, Procedure procedure) {
        return actor(name, Role.of(procedure));
    }

    /** Starts an actor of any kind, and returns it stopped before its first step. */
    public <T> Actor<T> actor(String name, Role<T> role) {
        try {
            int index = run.start(name, role.driver());
            run.awaitFirstStep(index);
            return new Actor<>(this, run, index, name);
        } catch (Trouble trouble) {
            throw explain(trouble);
        }
    }

    /** Checks an invariant after every later step. */
    public Stage afterEachStep(String name, Invariant invariant) {
        eachStep.add(new Check(name, invariant));
        return this;
    }

    /** Checks an invariant when the stage closes, while unfinished actors are still alive. */
    public Stage atEnd(String name, Invariant invariant) {
        atEnd.add(new Check(name, invariant));
        return this;
    }

    /** Names the scenario, so that its timeline is written even if it passes. */
    public Stage named(String scenario) {
        name = scenario;
        named = true;
        return this;
    }

    /**
     * Lets a script stop before the kinds of step that version 1 of the notation does not count, such as the reading of
     * a directory that is already open. Otherwise each runs along with the step before it.
     */
    public Stage countingEveryStep() {
        counting = Dialect.LATEST;
        return this;
    }

    /** Prepares for {@link #cutPower}. Call it before the first step: all that the root holds by then is durable. */
    public Stage powerLoss(PowerLoss model) {
        if (!run.trace().steps().isEmpty()) {
            throw new IllegalStateException("Call powerLoss before the first step");
        }
        scripted = scripted.withPowerLoss(model);
        run.speak(scripted);
        return this;
    }

    /** Kills every actor, and takes all that was not synced out of the root. New actors can then recover it. */
    public void cutPower() {
        cutPower(step -> true);
    }

    /** The same, but loses only what these steps did, and whatever cannot survive without that. */
    public void cutPower(Predicate<Step> lost) {
        try {
            cut(new PowerCut(run).losing(lost));
        } catch (Trouble trouble) {
            throw explain(trouble);
        }
    }

    private void cut(Cut cut) {
        aboutTheCut = "\n" + new PowerCut(run).take(cut);
        run.beginRecovery();
        Check.all(eachStep, run.state());
    }

    /**
     * Runs the JVM actors under the native driver, so that every file operation under the root is a step however it is
     * reached, and sleeps take no time. Call it before the first actor starts.
     *
     * @throws UnsupportedOperationException if there is a {@link Shell#obstacle}
     */
    public Stage traced() {
        Support.require();
        if (!run.actors().isEmpty()) {
            throw new IllegalStateException("Call traced() before the first actor starts");
        }
        scripted = scripted.with(Dialect.Option.TRACED);
        run.speak(scripted);
        return this;
    }

    /** Takes the steps of a schedule, such as {@code prune*7 fork prune*}, and no others. */
    public void play(String schedule) {
        Schedule written = Schedule.parse(schedule);
        WrittenOrder order = WrittenOrder.exactly(written.turns(), run.actors());
        boolean traced = scripted.has(Dialect.Option.TRACED);
        if (written.dialect().has(Dialect.Option.TRACED) && !traced) {
            throw new IllegalArgumentException("A schedule with @traced needs a stage on which traced() was called");
        }
        Dialect dialect = traced ? written.dialect().with(Dialect.Option.TRACED) : written.dialect();
        PowerLoss model = scripted.powerLoss().or(written.dialect()::powerLoss).orElse(null);
        Dialect spoken = model == null ? dialect : dialect.withPowerLoss(model);
        run.speak(spoken);
        try {
            for (Offer offer = run.offer(Menu.STEPS_ONLY);
                    order.hasStepsLeft(offer);
                    offer = run.offer(Menu.STEPS_ONLY)) {
                Step step = take(order.choose(offer));
                if (offer.uncounted().isPresent()) {
                    uncounted.add(step.number());
                }
            }
            if (written.cut() != null) {
                cut(written.cut());
            }
        } catch (Trouble trouble) {
            throw explain(trouble);
        } finally {
            run.speak(SCRIPTED.with(spoken.options()));
        }
    }

    /** Returns what has happened so far. */
    public Trace trace() {
        return run.trace();
    }

    /** Returns what an invariant would see now. */
    public State state() {
        return run.state();
    }

    /** Takes the steps that a script does not count, as far as any are pending. */
    void catchUp() {
        for (OptionalInt task = run.firstUncountedIn(counting);
                task.isPresent();
                task = run.firstUncountedIn(counting)) {
            uncounted.add(take(Choice.step(task.getAsInt())).number());
        }
    }

    Step takeCounted(Choice choice) {
        Step step = take(choice);
        catchUp();
        return step;
    }

    List<Step> countedSteps() {
        return run.trace().steps().stream()
                .filter(step -> !uncounted.contains(step.number()))
                .toList();
    }

    private Step take(Choice choice) {
        try {
            if (run.stepsTaken(choice.task()) >= MAX_STEPS) {
                throw run.trouble(
                        run.actorOf(choice.task()),
                        "has taken " + MAX_STEPS + " steps, and seems to be in an endless loop");
            }
            Step step = run.take(choice).step();
            Check.all(eachStep, run.state());
            return step;
        } catch (Trouble trouble) {
            throw explain(trouble);
        }
    }

    /** Returns a failure with the same text and the trace, and remembers it for the timeline. */
    AssertionError explain(Throwable problem) {
        if (problem instanceof Explained explained) {
            return explained;
        }
        boolean speaksForItself = problem instanceof Trouble || problem instanceof AssertionError;
        failure = (speaksForItself && problem.getMessage() != null ? problem.getMessage() : problem.toString())
                + aboutTheCut;
        Trace trace = run.trace();
        return new Explained(
                failure + "\n\n" + trace + "\nSchedule: " + trace.schedule(),
                problem instanceof Trouble ? problem.getCause() : problem);
    }

    /** A test that caught a failure and passed expected it, so its end invariants still apply. */
    void passed() {
        failure = "";
    }

    /** Checks the end invariants unless the stage has failed, then ends every actor and deletes the root. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (scratch;
                world;
                run) {
            try {
                if (failure.isEmpty()) {
                    Check.all(atEnd, run.state());
                }
            } catch (Trouble trouble) {
                throw explain(trouble);
            } finally {
                Reports.configured().ifPresent(this::report);
            }
        }
    }

    private void report(Reports reports) {
        if (named || !failure.isEmpty()) {
            reports.writeTimeline(name, failure, run.trace());
        } else {
            reports.removeTimeline(name);
        }
    }

    private static final class Explained extends AssertionError {
        Explained(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
