package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Caption;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers the guards in a search's schedules, and joins those whose paths differ only from run to run. */
final class SeenGuards implements Consumer<RecordedTrace> {
    /** A call that fails like this guards nothing. */
    private static final Set<String> MISUSES = Set.of("EBADF", "EINVAL");

    /** A guard with all who use it. */
    record Use(Guard guard, Set<String> actors, Set<String> programs) {}

    /**
     * @param step the index of a step of that schedule which has the guard
     * @param place its actor, and how many guards that actor had used before
     */
    private record Sighting(Schedule schedule, int step, String place, Set<String> actors) {}

    private final Plan plan;
    private final Map<Guard, Sighting> sightings = new LinkedHashMap<>();
    private final Set<Guard> recurring = new HashSet<>();
    private boolean traced;

    SeenGuards(Plan plan) {
        this.plan = plan;
    }

    @Override
    public synchronized void accept(RecordedTrace trace) {
        if (trace.dialect().has(Dialect.Option.TRACED) && !traced) {
            // The search has started again, and its calls have other names now.
            traced = true;
            sightings.clear();
        }
        boolean cutsPower = plan.search().dialect().powerLoss().isPresent();
        trace.captions().stream()
                .map(Caption::guard)
                .filter(sightings::containsKey)
                .forEach(recurring::add);
        Map<String, Integer> used = new HashMap<>();
        for (Step step : trace.steps()) {
            Guard guard = trace.captionOf(step).guard();
            if (guard != null && (cutsPower || !guard.kind().isSync()) && !MISUSES.contains(step.result())) {
                String place = step.actor() + " " + used.merge(step.actor(), 1, Integer::sum);
                sightings
                        .computeIfAbsent(
                                guard,
                                first -> new Sighting(
                                        new Schedule(trace.dialect(), trace.moves(), null),
                                        step.number() - 1,
                                        place,
                                        new TreeSet<>()))
                        .actors()
                        .add(step.actor());
            }
        }
    }

    synchronized boolean wereTraced() {
        return traced;
    }

    /** In the order in which they were first seen. Each new one is run again, to see what stays of its path. */
    synchronized List<Use> uses() {
        Map<Guard, Use> uses = new LinkedHashMap<>();
        Map<String, Guard> byPlace = new HashMap<>();
        Map<Schedule, List<RecordedTrace>> again = new HashMap<>();
        try (Runner runner = new Runner(plan)) {
            sightings.forEach((guard, sighting) -> {
                runner.allow(plan.options().patience());
                Guard earlier = byPlace.get(sighting.place());
                // Each run may bring a new name, and those need not all be run again.
                Use use = earlier != null && earlier.covers(guard) && !recurring.contains(guard)
                        ? new Use(earlier, sighting.actors(), Set.of())
                        : generalised(
                                guard,
                                sighting,
                                again.computeIfAbsent(sighting.schedule(), schedule -> twice(runner, schedule)));
                byPlace.put(sighting.place(), use.guard());
                Use all = uses.computeIfAbsent(
                        use.guard(), pattern -> new Use(pattern, new TreeSet<>(), new TreeSet<>()));
                all.actors().addAll(use.actors());
                all.programs().addAll(use.programs());
            });
        }
        return uses.values().stream()
                .map(use -> new Use(apartFrom(use.guard(), uses.keySet()), use.actors(), use.programs()))
                .toList();
    }

    private List<RecordedTrace> twice(Runner runner, Schedule schedule) {
        Lens lens = Lens.plain(schedule.dialect());
        Supplier<Strategy> order = () -> WrittenOrder.asFarAsItFits(schedule.turns(), plan.actorNames());
        return List.of(
                runner.runWithSources(order.get(), lens).trace(),
                runner.runOffBeat(order.get(), lens).trace());
    }

    private static Use generalised(Guard guard, Sighting sighting, List<RecordedTrace> again) {
        List<String> paths = new ArrayList<>(List.of(guard.path()));
        Set<String> programs = new TreeSet<>();
        for (RecordedTrace trace : again) {
            Caption same =
                    sighting.step() < trace.captions().size() ? trace.captions().get(sighting.step()) : null;
            if (same != null && same.guard() != null && same.guard().kind() == guard.kind()) {
                paths.add(same.guard().path());
                Stream.of(same.program()).filter(program -> !program.isEmpty()).forEach(programs::add);
            }
        }
        return new Use(guard.on(patternOf(paths), List.of()), sighting.actors(), programs);
    }

    /** One guard must not be caught for the loss of another. */
    private static Guard apartFrom(Guard guard, Set<Guard> all) {
        return guard.on(
                guard.path(),
                all.stream()
                        .filter(other -> !other.equals(guard) && guard.covers(other))
                        .map(Guard::path)
                        .toList());
    }

    /** Of each name in the paths, keeps the start and the end that all of them share. */
    static String patternOf(List<String> paths) {
        List<String[]> split = paths.stream().map(path -> path.split("/", -1)).toList();
        return IntStream.range(0, split.get(0).length)
                .mapToObj(at -> split.stream()
                        .filter(names -> names.length == split.get(0).length)
                        .map(names -> names[at])
                        .reduce(SeenGuards::shared)
                        .orElseThrow())
                .map(name -> name.replaceAll("[0-9]*\\*[0-9*]*", "*"))
                .collect(Collectors.joining("/"));
    }

    private static String shared(String one, String other) {
        if (one.equals(other)) {
            return one;
        }
        int shorter = Math.min(one.length(), other.length());
        int start = 0;
        while (start < shorter && one.charAt(start) == other.charAt(start)) {
            start++;
        }
        int end = 0;
        while (start + end < shorter && one.charAt(one.length() - 1 - end) == other.charAt(other.length() - 1 - end)) {
            end++;
        }
        return one.substring(0, start) + "*" + one.substring(one.length() - end);
    }
}
