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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers the guards in a search's schedules, and joins those whose paths differ only from run to run. */
final class SeenGuards implements Consumer<RecordedTrace> {
    /** A process id, a time or a count, which another search need not share. */
    private static final Pattern LONG_NUMBER = Pattern.compile("[0-9]{3,}");

    /** A guard with all who use it. */
    record Use(Guard guard, Set<String> actors, Set<String> programs) {}

    /** @param step the index of a step of that schedule which has the guard */
    private record Sighting(Schedule schedule, int step, Set<String> actors) {}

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
        for (Step step : trace.steps()) {
            Guard guard = trace.captionOf(step).guard();
            if (guard != null && (cutsPower || !guard.kind().isSync())) {
                sightings
                        .computeIfAbsent(
                                guard,
                                first -> new Sighting(
                                        new Schedule(trace.dialect(), trace.moves(), null),
                                        step.number() - 1,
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
        List<Use> uses = new ArrayList<>();
        try (Runner runner = new Runner(plan)) {
            Map<Schedule, List<RecordedTrace>> again = new HashMap<>();
            sightings.forEach((guard, sighting) -> {
                runner.allow(plan.options().patience());
                boolean isKnown = !recurring.contains(guard)
                        && uses.stream().anyMatch(use -> use.guard().covers(guard));
                Use use = isKnown
                        ? new Use(guard, sighting.actors(), Set.of())
                        : generalised(
                                guard,
                                sighting,
                                again.computeIfAbsent(sighting.schedule(), schedule -> twice(runner, schedule)));
                add(uses, use, isKnown || !use.guard().equals(guard));
            });
        }
        return uses.stream()
                .map(use -> new Use(apartFrom(use.guard(), uses), use.actors(), use.programs()))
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

    /** Joins a use to those that it fits, or that fit it. A name that stays the same remains a guard of its own. */
    private static void add(List<Use> uses, Use use, boolean varies) {
        var joined = new Use(use.guard(), new TreeSet<>(use.actors()), new TreeSet<>(use.programs()));
        for (Use other : varies ? List.copyOf(uses) : List.<Use>of()) {
            if (other.guard().covers(use.guard())) {
                other.actors().addAll(use.actors());
                other.programs().addAll(use.programs());
                return;
            }
            if (other.guard().path().contains("*") && use.guard().covers(other.guard())) {
                joined.actors().addAll(other.actors());
                joined.programs().addAll(other.programs());
                uses.remove(other);
            }
        }
        uses.add(joined);
    }

    private static Guard apartFrom(Guard guard, List<Use> all) {
        return guard.on(
                guard.path(),
                all.stream()
                        .map(Use::guard)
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
                .map(name -> LONG_NUMBER.matcher(name).replaceAll("*").replaceAll("[0-9]*\\*[0-9*]*", "*"))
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
