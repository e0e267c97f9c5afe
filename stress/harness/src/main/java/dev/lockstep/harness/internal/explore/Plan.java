package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.driver.Peek;
import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.footprint.StatesToMeet;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.RunOptions;
import dev.lockstep.harness.internal.trace.Move;
import dev.lockstep.harness.internal.trace.Schedule;
import dev.lockstep.internal.Shard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to explore, and how. It holds no state, so schedules share nothing through it.
 *
 * @param faults what each actor may suffer, once in a schedule
 * @param staying the actors that stay alive until the others have ended
 */
public record Plan(
        String name,
        Map<String, Driver> actors,
        Preparation preparation,
        @Nullable Recovery recovery,
        Search search,
        Map<String, List<Move>> faults,
        StatesToMeet states,
        RunOptions options,
        Budget budget,
        Set<String> staying,
        Triage triage) {
    /** Fills an empty root for one schedule, and returns the checks of that schedule. */
    @FunctionalInterface
    public interface Preparation {
        Checks prepare(Path root, Path out, World world) throws Exception;

        /** Whether it and its checks go by the virtual clock, so that every schedule can begin at the same time. */
        default boolean keepsVirtualTime() {
            return false;
        }

        default Peek peek() {
            return Peek.PLAIN;
        }

        /** Is around each schedule, on the thread that runs it. */
        default <T> T during(Supplier<T> schedule) {
            return schedule.get();
        }
    }

    /** With an observer, each end must also be one that the actors can reach one after another. */
    public record Checks(
            List<Check> eachStep,
            List<Check> atEnd,
            @Nullable Observer observer) {
        public Checks(List<Check> eachStep, List<Check> atEnd) {
            this(eachStep, atEnd, null);
        }
    }

    /** Tells what counts as the outcome. The sight says, once it has run, what it has looked at. */
    public record Observer(Callable<Observation> observe, Supplier<Sight> sight) {}

    /**
     * What becomes of findings.
     *
     * @param known a finding whose message or race holds one of these texts is only counted
     */
    public record Triage(boolean keepsGoing, List<String> known) {}

    public record Recovery(String name, Driver driver, Check afterwards) {}

    /** Only a random search has a seed. */
    public record Search(
            int preemptions,
            @Nullable Long seed,
            boolean bruteForce,
            boolean countOrders,
            Dialect dialect,
            int jobs,
            Shard shard,
            boolean weakens) {
        public static final int UNBOUNDED = Integer.MAX_VALUE;
    }

    /**
     * When to stop.
     *
     * @param time after which no schedule is started
     * @param endsSchedules whether one that has started is given up then too
     * @param wantsVerdict whether going on is of little use once the search can no longer pass
     */
    public record Budget(
            long schedules, @Nullable Duration time, int steps, boolean endsSchedules, boolean wantsVerdict) {}

    public Plan {
        actors = Collections.unmodifiableMap(new LinkedHashMap<>(actors));
        faults = Collections.unmodifiableMap(new LinkedHashMap<>(faults));
        boolean changesTheSearch = search.bruteForce() || search.preemptions() != Search.UNBOUNDED;
        refuseIf(actors.isEmpty(), name, "it has no actor");
        for (String actor : staying) {
            refuseIf(!actors.containsKey(actor), name, actor + " is to stay alive, and is none of its actors");
        }
        for (String actor : faults.keySet()) {
            refuseIf(!actors.containsKey(actor), name, "it has faults for " + actor + ", which is none of its actors");
        }
        refuseIf(
                search.seed() != null && changesTheSearch,
                name,
                "a random search takes no preemption bound and no brute force");
        refuseIf(
                search.countOrders() && (search.seed() != null || changesTheSearch),
                name,
                "only the default search, with no bound, counts orders");
        refuseIf(
                search.seed() != null && search.shard().count() > 1,
                name,
                "a random search has no shards; give each machine another seed");
        refuseIf(
                search.weakens() && (search.seed() != null || search.shard().count() > 1),
                name,
                "guards are turned off only after a pass, which a random search or a shard cannot give");
        if (recovery != null) {
            Schedule.checkActorName(recovery.name(), actors.keySet());
        }
    }

    private static void refuseIf(boolean wrong, String name, String why) {
        if (wrong) {
            throw new IllegalArgumentException("Cannot explore " + name + ": " + why);
        }
    }

    /** The same search in another dialect, up to its first finding. */
    Plan weakenedTo(Dialect dialect) {
        return new Plan(
                name,
                actors,
                preparation,
                recovery,
                new Search(
                        search.preemptions(),
                        null,
                        search.bruteForce(),
                        false,
                        dialect,
                        search.jobs(),
                        search.shard(),
                        false),
                faults,
                states,
                options,
                budget,
                staying,
                new Triage(false, triage.known()));
    }

    public List<String> actorNames() {
        return List.copyOf(actors.keySet());
    }
}
