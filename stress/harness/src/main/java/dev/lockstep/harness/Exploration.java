package dev.lockstep.harness;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.explore.Explorer;
import dev.lockstep.harness.internal.explore.Fixtures;
import dev.lockstep.harness.internal.explore.Observation;
import dev.lockstep.harness.internal.explore.OtherShards;
import dev.lockstep.harness.internal.explore.Plan;
import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.RequestedReplay;
import dev.lockstep.harness.internal.explore.Summary;
import dev.lockstep.harness.internal.footprint.StatesToMeet;
import dev.lockstep.harness.internal.ptrace.Support;
import dev.lockstep.harness.internal.results.Reports;
import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.trace.Schedule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A search for an order of steps that breaks an invariant. By default it covers every order, and runs one of each set
 * of orders that differ only in steps that do not affect each other. It needs no JUnit.
 */
public final class Exploration {
    private final String name;
    private final PlanBuilder plan;
    private final List<Fixture> fixtures = new ArrayList<>();
    private SetupWithOut startingFiles = (root, out) -> {};
    private Consumer<String> progress = line -> System.err.println(line);
    private Optional<Reports> reports = Reports.configured();
    private @Nullable Function<Path, Plan.Observer> observing;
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
        this.name = name;
        plan = new PlanBuilder(name);
        plan.jobs(Integer.getInteger("lockstep.jobs", 1));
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
        startingFiles = setup;
        return this;
    }

    /**
     * Runs a fixture before each schedule, after the set-up. Use one for invariants that remember something, such as
     * what the root held at the start, so that no schedule shares it with another.
     */
    public Exploration fixture(Fixture fixture) {
        fixtures.add(fixture);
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
        plan.actor(name, role.driver());
        return this;
    }

    /** Checks an invariant after every step. See {@link #throughEveryState} for the states that it is sure to meet. */
    public Exploration afterEachStep(String name, Invariant invariant) {
        return fixture(scene -> scene.afterEachStep(name, invariant));
    }

    /** Checks an invariant when every actor has ended. */
    public Exploration atEnd(String name, Invariant invariant) {
        return fixture(scene -> scene.atEnd(name, invariant));
    }

    /**
     * Requires each end to be one that the actors can reach one after another, in some order. An actor that threw may be
     * left out. The outcome is the names, kinds and contents under the root, but for what these globs match.
     */
    public Exploration observe(String... ignoring) {
        List<String> globs = List.of(ignoring);
        observing = root -> new Plan.Observer(() -> Observation.ofTree(root, globs), () -> Sight.NOTHING);
        return this;
    }

    /** The same, where the outcome is the text of what this returns. */
    public Exploration observe(Observer observer) {
        observing = root -> new Plan.Observer(
                () -> Observation.ofText(Arrays.deepToString(new Object[] {observer.observe(root)})),
                () -> Sight.EVERYTHING);
        return this;
    }

    /** Holds this actor's exit back until all other actors have ended, so that it keeps the locks which it has not released. */
    public Exploration stayAlive(String actor) {
        plan.keepAlive(actor);
        return this;
    }

    /**
     * Also tries each order of the steps that change the disk or make a note, even where they do not affect each
     * other. Only then does an each-step invariant meet every state that the disk can pass through.
     */
    public Exploration throughEveryState() {
        plan.meet(new StatesToMeet.All());
        return this;
    }

    /**
     * Is {@link #throughEveryState} for an invariant that judges each of some directories by itself, and takes far
     * fewer schedules. It meets every state of each directory that the glob matches, relative to the root.
     *
     * @param ignoring globs of files that the invariant does not look at, such as {@code **.lock}
     */
    public Exploration throughEveryStateOfEach(String glob, String... ignoring) {
        plan.meet(new StatesToMeet.OfEach(glob, List.of(ignoring)));
        return this;
    }

    /** Covers only the schedules that switch at most this often away from an actor that could go on. */
    public Exploration preemptions(int bound) {
        plan.preemptions(bound);
        return this;
    }

    /**
     * Sets how long an actor that could move may be held up in a schedule, as on a machine that swaps. A
     * shorter time-out then fires in some schedule, and a longer one in none. The default is 30 seconds, and zero turns
     * stalls off.
     */
    public Exploration stall(Duration longest) {
        plan.stall(longest);
        return this;
    }

    /** Samples schedules by random priorities (PCT) until a budget ends, or for 1,000 schedules if there is none. */
    public Exploration random(long seed) {
        plan.random(seed);
        return this;
    }

    /** Runs every order with no reduction, as a baseline. */
    public Exploration bruteForce() {
        plan.bruteForce();
        return this;
    }

    /** Starts fresh JVMs for each schedule, as a baseline or for programs that keep static state. */
    public Exploration cold() {
        plan.cold();
        return this;
    }

    /**
     * Runs the JVM actors under the native driver from the start. A search does so by itself once it sees the need, but
     * it cannot see that of code which calls the system through JNA or the foreign function API.
     *
     * @throws UnsupportedOperationException if there is a {@link Shell#obstacle}
     */
    public Exploration traced() {
        Support.require();
        plan.traced(true);
        return this;
    }

    /** Never traces the JVM actors, as on a system without ptrace. What only tracing can step is then a gap. */
    public Exploration untraced() {
        plan.traced(false);
        return this;
    }

    /** Works out {@link ExplorationResult#orders}. It needs the default search, with no bound. */
    public Exploration countingOrders() {
        plan.countOrders();
        return this;
    }

    /** Also kills this actor before each of its steps, in each order. A schedule has one fault at most. */
    public Exploration killAtEachStep(String actor) {
        plan.kills(actor);
        return this;
    }

    /** Also fails each of this actor's steps with each of these errors that fits it, or with all of them if none is given. */
    public Exploration errorAtEachStep(String actor, IoError... errors) {
        plan.errors(actor, errors);
        return this;
    }

    /**
     * Also cuts the power after each step, in each order. All actors die, and the root loses some of what was not synced.
     * The invariants and the recovery then judge it, and {@link State#powerWasCut} tells them so.
     */
    public Exploration powerLoss(PowerLoss model) {
        plan.powerLoss(model);
        return this;
    }

    /**
     * After a pass, searches again without each lock, {@code O_EXCL}, {@code RENAME_NOREPLACE} and, under {@link #powerLoss},
     * each sync. It is no pass if there are such {@linkplain ExplorationResult#guards guards} and none is caught.
     */
    public Exploration weaken() {
        plan.weaken();
        return this;
    }

    /** Kills JVM actors with SIGKILL, at the price of a JVM's start for each schedule, instead of modelling it. */
    public Exploration realKills() {
        plan.realKills();
        return this;
    }

    /** After a schedule with a fault or a power cut, and its end invariants, runs a program alone and then checks an invariant. */
    public Exploration recovery(String name, Program<?> program, Invariant afterwards) {
        return recovery(name, Role.of(program), afterwards);
    }

    /** The same for code with no result. */
    public Exploration recovery(String name, Procedure procedure, Invariant afterwards) {
        return recovery(name, Role.of(procedure), afterwards);
    }

    /** After a schedule with a fault or a power cut, and its end invariants, runs an actor alone and then checks an invariant. */
    public Exploration recovery(String name, Role<?> role, Invariant afterwards) {
        plan.recovery(new Plan.Recovery(name, role.driver(), new Check("the state after " + name, afterwards)));
        return this;
    }

    /**
     * Runs this many schedules side by side, with the same result. Set-ups and invariants are then called from several
     * threads, so they must keep nothing outside the root but in a {@link #fixture}. The default is one, or
     * {@code -Dlockstep.jobs}.
     */
    public Exploration jobs(int count) {
        plan.jobs(count);
        return this;
    }

    /** Stops after this many schedules. */
    public Exploration maxSchedules(long schedules) {
        plan.maxSchedules(schedules);
        return this;
    }

    /** Starts no schedule after this long. */
    public Exploration timeBudget(Duration time) {
        plan.time(time);
        return this;
    }

    /** Sets how many steps make a schedule {@link Finding.Kind#ENDLESS}. The default is 10,000. */
    public Exploration maxSteps(int steps) {
        plan.maxSteps(steps);
        return this;
    }

    /** Sets how long an actor may take between two steps before it counts as hung. */
    public Exploration patience(Duration patience) {
        plan.patience(patience);
        return this;
    }

    /** Lets {@link #verify} pass a search that was not exhausted. The report still says that it was not. */
    public Exploration acceptUnfinished() {
        acceptUnfinished = true;
        plan.acceptUnfinished();
        return this;
    }

    /** Sends progress, gaps as they are met, and how the actors of a pass ended elsewhere than to standard error. */
    public Exploration progress(Consumer<String> lines) {
        progress = lines;
        return this;
    }

    /** Writes {@code exploration.json} and a finding's timeline here, whatever {@code lockstep.reports} says. */
    public Exploration reportTo(Path directory) {
        reports = Optional.of(new Reports(directory));
        return this;
    }

    /** Writes no report. */
    public Exploration withoutReport() {
        reports = Optional.empty();
        return this;
    }

    /** Searches, writes the report and returns the result, whatever it is. It ignores shards and the replay property. */
    public ExplorationResult run() {
        return reported(search());
    }

    /** Runs one schedule. Actors that it leaves unfinished then run to their ends, one after another. If it fails, a few more find the steps that raced. */
    public ExplorationResult replay(String schedule) {
        return reported(Explorer.replay(build(), Schedule.parse(schedule)));
    }

    /**
     * Searches as a test does. A schedule in {@code -Dlockstep.replay} is run first, and an exploration that {@code
     * -Dlockstep.shard} gives to another shard is left out.
     *
     * @throws AssertionError on a finding, and if the search was not exhausted and that was not accepted
     */
    public void verify() {
        if (OtherShards.claim(name)) {
            progress.accept(name + ": skipped, left to another shard");
            return;
        }
        Schedule requested = RequestedReplay.forPlan(build(), progress);
        if (requested != null) {
            failOnFinding(reported(Explorer.replay(build(), requested)));
            progress.accept(name + ": the replay found nothing, so the whole search follows");
        }
        Summary summary = search();
        ExplorationResult result = reported(summary);
        failOnFinding(result);
        if (!result.exhausted() && (!acceptUnfinished || !result.guards().isEmpty())) {
            throw new AssertionError(result.whyNoPass());
        }
        progress.accept(Wording.pass(summary) + result.guardTable());
    }

    private Plan build() {
        SetupWithOut files = startingFiles;
        List<Fixture> all = new ArrayList<>(fixtures);
        all.add(0, scene -> files.prepare(scene.root(), scene.out()));
        return plan.build(new Fixtures(all, observing));
    }

    private Summary search() {
        return Explorer.search(build(), Wording.progress(name, progress));
    }

    private void failOnFinding(ExplorationResult result) {
        if (result.finding().isPresent()) {
            throw new AssertionError(result + "Exploration: " + name);
        }
    }

    private ExplorationResult reported(Summary summary) {
        reports.ifPresent(directory -> directory.writeExploration(summary));
        return new ExplorationResult(summary);
    }
}
