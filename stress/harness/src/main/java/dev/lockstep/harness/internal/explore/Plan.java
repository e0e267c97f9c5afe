package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.internal.driver.Driver;
import dev.lockstep.harness.internal.run.Check;
import dev.lockstep.harness.internal.run.Run;
import dev.lockstep.harness.internal.trace.Fault;
import dev.lockstep.harness.internal.trace.Reports;
import dev.lockstep.harness.internal.trace.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings that an exploration has been given. */
public final class Plan {
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    public final String name;
    public final List<Check> eachStep = new ArrayList<>();
    public final List<Check> atEnd = new ArrayList<>();
    public Exploration.SetupWithOut setup = (root, out) -> {};
    public @Nullable Recovery recovery;
    public int preemptions = UNBOUNDED;
    public @Nullable Long seed;
    public boolean bruteForce;
    public boolean cold;
    public boolean realKills;
    public boolean everyState;
    public boolean countOrders;
    public long maxSchedules = Long.MAX_VALUE;
    public @Nullable Duration time;
    public int maxSteps = 10_000;
    public Duration patience = Run.Options.defaultPatience();
    public Consumer<String> progress = line -> System.err.println(line);
    public @Nullable Reports reports = Reports.configured().orElse(null);

    final Map<String, Driver> actors = new LinkedHashMap<>();
    final Map<String, Set<Fault>> faults = new LinkedHashMap<>();

    public record Recovery(String name, Driver driver, Check afterwards) {}

    public Plan(String name) {
        this.name = name;
    }

    public void addActor(String actor, Driver driver) {
        Schedule.checkActorName(actor, actors.keySet());
        actors.put(actor, driver);
    }

    public void addFaults(String actor, Collection<Fault> more) {
        faults.computeIfAbsent(actor, unused -> EnumSet.noneOf(Fault.class)).addAll(more);
    }

    public List<String> actorNames() {
        return List.copyOf(actors.keySet());
    }

    void validate() {
        refuseIf(actors.isEmpty(), "it has no actor");
        faults.keySet()
                .forEach(actor -> refuseIf(
                        !actors.containsKey(actor), "it has faults for " + actor + ", which is none of its actors"));
        refuseIf(
                seed != null && (bruteForce || preemptions != UNBOUNDED),
                "a random search takes no preemption bound and no brute force");
        refuseIf(
                countOrders && (seed != null || bruteForce || preemptions != UNBOUNDED),
                "only the default search, with no bound, counts orders");
        if (recovery != null) {
            Schedule.checkActorName(recovery.name(), actors.keySet());
        }
    }

    private void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException("Cannot explore " + name + ": " + why);
        }
    }

    /** Says in words what a search by this plan covers. */
    String bound(boolean killsModelled) {
        List<String> parts = new ArrayList<>();
        if (preemptions != UNBOUNDED) {
            parts.add(preemptions + (preemptions == 1 ? " preemption" : " preemptions"));
        }
        if (seed != null) {
            parts.add("random with seed " + seed);
        }
        faults.forEach((actor, kinds) -> {
            if (kinds.contains(Fault.KILL)) {
                parts.add((killsModelled ? "modelled kill of " : "kill of ") + actor + " at each step");
            }
            String errors = kinds.stream()
                    .filter(kind -> kind != Fault.KILL)
                    .map(Fault::name)
                    .collect(Collectors.joining("/"));
            if (!errors.isEmpty()) {
                parts.add(errors + " in " + actor + " at each step");
            }
        });
        return String.join(", ", parts);
    }
}
