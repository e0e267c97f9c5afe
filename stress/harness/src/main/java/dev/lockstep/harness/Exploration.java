package dev.lockstep.harness;

import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.OtherShards;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.RequestedReplay;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.trace.Fault;
import dev.lockstep.harness.internal.trace.Reports;
import dev.lockstep.harness.internal.trace.Schedule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A search for an order of steps that breaks an invariant. By default it covers every order, and runs one of each set
 * of orders that differ only in steps that do not affect each other. It needs no JUnit.
 */
public final class Exploration {
    private final Plan plan;
    private boolean acceptUnfinished;

    /** Fills the empty root before each schedule. It must do the same each time. */
    @FunctionalInterface
    public interface Setup {
        /** Writes the starting files. */
        void prepare(Path root) throws Exception;
    }

    /** A {@link Setup} that is also given {@link State#out}. */
    @FunctionalInterface
    public interface SetupWithOut {
        /** Writes the starting files. */
        void prepare(Path root, Path out) throws Exception;
    }

    private Exploration(String name) {
        plan = new Plan(name);
    }

    /** Begins an exploration. Its name is its key in the report, and decides its shard. */
    public static Exploration named(String name) {
        return new Exploration(name);
    }

    /** Returns whether {@code -Dlockstep.depth=deep} asks for the larger searches. */
    public static boolean isDeep() {
        String depth = System.getProperty("lockstep.depth", "").strip().toLowerCase(Locale.ROOT);
        if (!Set.of("", "normal", "deep").contains(depth)) {
            throw new IllegalArgumentException("lockstep.depth must be normal or deep, not \"" + depth + "\"");
        }
        return depth.equals("deep");
    }

    /** Sets the starting files. */
    public Exploration setup(Setup setup) {
        return setupWithOut((root, out) -> setup.prepare(root));
    }

    /** Sets the starting files. An unchecked exception from the set-up ends the search and is passed on. */
    public Exploration setupWithOut(SetupWithOut setup) {
        plan.setup = setup;
        return this;
    }

    /** Adds a program that runs in a warm JVM. */
    public Exploration actor(String name, Program<?> program) {
        return actor(name, Role.of(program));
    }

    /** Adds code with no result that runs in a warm JVM. */
    public Exploration actor(String name, Procedure procedure) {
        return actor(name, Role.of(procedure));
    }

    /** Adds an actor of any kind. Its name has letters, digits, dots, hyphens and underscores. */
    public Exploration actor(String name, Role<?> role) {
        plan.addActor(name, role.driver());
        return this;
    }

    /** Checks an invariant after every step. See {@link #throughEveryState} for the states that it is sure to meet. */
    public Exploration afterEachStep(String name, Invariant invariant) {
        plan.eachStep.add(new Check(name, invariant));
        return this;
    }

    /** Checks an invariant when every actor has ended. */
    public Exploration atEnd(String name, Invariant invariant) {
        plan.atEnd.add(new Check(name, invariant));
        return this;
    }

    /**
     * Also tries each order of the steps that change the disk or make a note, even where they do not affect each
     * other. Only then does an each-step invariant meet every state that the disk can pass through.
     */
    public Exploration throughEveryState() {
        plan.everyState = true;
        return this;
    }

    /** Covers only the schedules that switch at most this often away from an actor that could go on. */
    public Exploration preemptions(int bound) {
        plan.preemptions = (int) atLeast(0, bound, "preemption bound");
        return this;
    }

    /** Samples schedules by random priorities (PCT) until a budget ends, or for 1,000 schedules if there is none. */
    public Exploration random(long seed) {
        plan.seed = seed;
        return this;
    }

    /** Runs every order with no reduction, as a baseline. */
    public Exploration bruteForce() {
        plan.bruteForce = true;
        return this;
    }

    /** Starts fresh JVMs for each schedule, as a baseline or for programs that keep static state. */
    public Exploration cold() {
        plan.cold = true;
        return this;
    }

    /** Works out {@link ExplorationResult#orders}. It needs the default search, with no bound. */
    public Exploration countingOrders() {
        plan.countOrders = true;
        return this;
    }

    /** Also kills this actor before each of its steps, in each order. A schedule has one fault at most. */
    public Exploration killAtEachStep(String actor) {
        plan.addFaults(actor, EnumSet.of(Fault.KILL));
        return this;
    }

    /** Also fails each of this actor's steps with each of these errors that fits it, or with all four if none is given. */
    public Exploration errorAtEachStep(String actor, IoError... errors) {
        plan.addFaults(
                actor,
                Stream.of(errors.length == 0 ? IoError.values() : errors)
                        .map(Fault::of)
                        .toList());
        return this;
    }

    /** Kills JVM actors with SIGKILL, at the price of a JVM's start for each schedule, instead of modelling it. */
    public Exploration realKills() {
        plan.realKills = true;
        return this;
    }

    /** After a schedule with a fault and its end invariants, runs a program alone and then checks an invariant. */
    public Exploration recovery(String name, Program<?> program, Invariant afterwards) {
        return recovery(name, Role.of(program), afterwards);
    }

    /** The same for code with no result. */
    public Exploration recovery(String name, Procedure procedure, Invariant afterwards) {
        return recovery(name, Role.of(procedure), afterwards);
    }

    /** After a schedule with a fault and its end invariants, runs an actor alone and then checks an invariant. */
    public Exploration recovery(String name, Role<?> role, Invariant afterwards) {
        plan.recovery = new Plan.Recovery(name, role.driver(), new Check("the state after " + name, afterwards));
        return this;
    }

    /** Stops after this many schedules. */
    public Exploration maxSchedules(long schedules) {
        plan.maxSchedules = atLeast(1, schedules, "schedule budget");
        return this;
    }

    /** Starts no schedule after this long. */
    public Exploration timeBudget(Duration time) {
        plan.time = time;
        return this;
    }

    /** Sets how many steps make a schedule {@link Finding.Kind#ENDLESS}. The default is 10,000. */
    public Exploration maxSteps(int steps) {
        plan.maxSteps = (int) atLeast(1, steps, "step limit");
        return this;
    }

    /** Sets how long an actor may take between two steps before it counts as hung. */
    public Exploration patience(Duration patience) {
        plan.patience = patience;
        return this;
    }

    /** Lets {@link #verify} pass a search that was not exhausted. The report still says that it was not. */
    public Exploration acceptUnfinished() {
        acceptUnfinished = true;
        return this;
    }

    /** Sends the line of progress that a long search gives every few seconds elsewhere than to standard error. */
    public Exploration progress(Consumer<String> lines) {
        plan.progress = lines;
        return this;
    }

    /** Writes {@code exploration.json} and a finding's timeline here, whatever {@code lockstep.reports} says. */
    public Exploration reportTo(Path directory) {
        plan.reports = new Reports(directory);
        return this;
    }

    /** Writes no report. */
    public Exploration withoutReport() {
        plan.reports = null;
        return this;
    }

    /** Searches, writes the report and returns the result, whatever it is. It ignores shards and the replay property. */
    public ExplorationResult run() {
        return reported(Explorer.search(plan));
    }

    /** Runs one schedule. Actors that it leaves unfinished then run to their ends, one after another. */
    public ExplorationResult replay(String schedule) {
        return reported(Explorer.replay(plan, Schedule.parse(schedule)));
    }

    /**
     * Searches as a test does. A schedule in {@code -Dlockstep.replay} is run first, and an exploration that {@code
     * -Dlockstep.shard} gives to another shard is left out.
     *
     * @throws AssertionError on a finding, and if the search was not exhausted and that was not accepted
     */
    public void verify() {
        if (OtherShards.claim(plan.name)) {
            plan.progress.accept(plan.name + ": skipped, left to another shard");
            return;
        }
        Schedule requested = RequestedReplay.forPlan(plan);
        if (requested != null) {
            failOnFinding(reported(Explorer.replay(plan, requested)));
            plan.progress.accept(plan.name + ": the replay found nothing, so the whole search follows");
        }
        ExplorationResult result = run();
        failOnFinding(result);
        if (!result.exhausted() && !acceptUnfinished) {
            throw new AssertionError(result + "\nAn order that was not tried may still fail. Raise the budget, set a"
                    + " preemption bound, or call acceptUnfinished().");
        }
    }

    private void failOnFinding(ExplorationResult result) {
        if (result.finding().isPresent()) {
            throw new AssertionError(result + "Exploration: " + plan.name);
        }
    }

    private ExplorationResult reported(Summary summary) {
        ExplorationResult result = new ExplorationResult(plan, summary);
        if (plan.reports != null) {
            plan.reports.writeExploration(plan.name, plan.actorNames(), result);
        }
        return result;
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("The " + what + " must be at least " + least + ", not " + value);
        }
        return value;
    }
}
