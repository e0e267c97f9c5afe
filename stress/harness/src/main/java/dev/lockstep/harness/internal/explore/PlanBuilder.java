package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.footprint.StatesToMeet;
import dev.lockstep.harness.internal.run.RunOptions;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.internal.Shard;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the settings of an exploration, with their defaults. */
public final class PlanBuilder {
    private static final int MOST_JOBS_OR_SHARDS = 256;

    private final String name;
    private final Map<String, Driver> actors = new LinkedHashMap<>();
    private final Map<String, Set<Move>> faults = new LinkedHashMap<>();
    private final Set<String> staying = new HashSet<>();
    private Plan.Triage triage = new Plan.Triage(false, List.of());
    private Plan.@Nullable Recovery recovery;
    private StatesToMeet states = new StatesToMeet.Some();
    private int preemptions = Plan.Search.UNBOUNDED;
    private @Nullable Long seed;
    private boolean bruteForce;
    private boolean countOrders;
    private boolean weakens;
    private boolean cold;
    private boolean realKills;
    private boolean mayTrace = true;
    private Duration patience = RunOptions.defaultPatience();
    private long maxSchedules = Long.MAX_VALUE;
    private @Nullable Duration time;
    private boolean timeEndsSchedules;
    private Dialect dialect = Dialect.LATEST.with(Dialect.Option.UNSORTED);
    private int maxSteps = 10_000;
    private boolean acceptUnfinished;
    private int jobs = 1;
    private Shard shard = Shard.WHOLE;

    public PlanBuilder(String name) {
        this.name = name;
    }

    public void actor(String actor, Driver driver) {
        Schedule.checkActorName(actor, actors.keySet());
        actors.put(actor, driver);
    }

    public void kills(String actor) {
        faultsOf(actor).add(Move.KILL);
    }

    /** With no error given, all of them. */
    public void errors(String actor, IoError... errors) {
        Stream.of(errors.length == 0 ? IoError.values() : errors)
                .sorted()
                .forEach(error -> faultsOf(actor).add(new Move.Fail(error)));
    }

    private Set<Move> faultsOf(String actor) {
        return faults.computeIfAbsent(actor, unused -> new LinkedHashSet<>());
    }

    public void keepAlive(String actor) {
        staying.add(actor);
    }

    public void triage(Plan.Triage wanted) {
        triage = wanted;
    }

    public void recovery(Plan.Recovery afterAFault) {
        recovery = afterAFault;
    }

    public void meet(StatesToMeet wanted) {
        states = wanted;
    }

    public void preemptions(int bound) {
        preemptions = (int) atLeast(0, bound, "preemption bound");
    }

    public void jobs(int count) {
        refuseTooMany(count, "jobs");
        jobs = (int) atLeast(1, count, "number of jobs");
    }

    public void shard(Shard part) {
        refuseTooMany(part.count(), "shards");
        shard = part;
    }

    private static void refuseTooMany(int count, String what) {
        if (count > MOST_JOBS_OR_SHARDS) {
            throw new IllegalArgumentException(
                    "The number of " + what + " must be at most " + MOST_JOBS_OR_SHARDS + ", not " + count);
        }
    }

    public void random(long from) {
        seed = from;
    }

    public void bruteForce() {
        bruteForce = true;
        dialect = dialect.with(Dialect.Option.UNFOLDED);
    }

    public void countOrders() {
        countOrders = true;
    }

    public void weaken() {
        weakens = true;
    }

    public void cold() {
        cold = true;
    }

    public void traced(boolean always) {
        mayTrace = always;
        dialect = always ? dialect.with(Dialect.Option.TRACED) : dialect.without(Dialect.Option.TRACED);
    }

    public void realKills() {
        realKills = true;
    }

    public void patience(Duration betweenSteps) {
        patience = betweenSteps;
    }

    public void maxSchedules(long schedules) {
        maxSchedules = atLeast(1, schedules, "schedule budget");
    }

    public void time(Duration budget) {
        time = budget;
    }

    public void timeEndsSchedules() {
        timeEndsSchedules = true;
    }

    public void stall(Duration longest) {
        dialect = dialect.withStall(longest);
    }

    public void powerLoss(PowerLoss model) {
        dialect = dialect.withPowerLoss(model);
    }

    public void processIdsRepeat() {
        dialect = dialect.with(Dialect.Option.PIDS);
    }

    public void maxSteps(int steps) {
        maxSteps = (int) atLeast(1, steps, "step limit");
    }

    public void acceptUnfinished() {
        acceptUnfinished = true;
    }

    public Plan build(Plan.Preparation preparation) {
        Map<String, List<Move>> moves = new LinkedHashMap<>();
        faults.forEach((actor, kinds) -> moves.put(actor, List.copyOf(kinds)));
        return new Plan(
                name,
                actors,
                preparation,
                recovery,
                new Plan.Search(preemptions, seed, bruteForce, countOrders, dialect, jobs, shard, weakens),
                moves,
                states,
                new RunOptions(cold, realKills, mayTrace, patience),
                new Plan.Budget(maxSchedules, time, maxSteps, timeEndsSchedules, seed == null && !acceptUnfinished),
                Set.copyOf(staying),
                triage);
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("The " + what + " must be at least " + least + ", not " + value);
        }
        return value;
    }
}
