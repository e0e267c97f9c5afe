package dev.lockstep.harness.internal.ptrace;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.driver.Sight;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a check once for each distinct end. Two ends are the same if the root and all beside it hold the same, and what
 * the check has listed or asked the times of is in the same order, and of the same age. Any job may call.
 */
public final class PassedEnds {
    private static final int MOST_ENDS = 20_000;

    private final Map<String, Map<Looked, Set<List<Object>>>> passed = new HashMap<>();
    private int ends;

    /** The files whose times, and whose listings, a check has seen, by their places in a portrait. */
    private record Looked(List<Integer> times, List<Integer> listings) {
        static Looked with(Sight sight, Portrait end) {
            return new Looked(places(end, sight.timesOf()), places(end, sight.listingOf()));
        }

        private static List<Integer> places(Portrait end, Predicate<String> seen) {
            return IntStream.range(0, end.entries.size())
                    .filter(place -> seen.test(end.entries.get(place).identity()))
                    .boxed()
                    .toList();
        }

        Sight sightOf(Portrait end) {
            return new Sight(identities(end, times)::contains, identities(end, listings)::contains);
        }

        private static Set<String> identities(Portrait end, List<Integer> places) {
            return places.stream()
                    .map(place -> end.entries.get(place).identity())
                    .collect(Collectors.toSet());
        }

        List<Object> view(Portrait end, VirtualClock clock, long now) {
            List<Long> stamps = times.stream()
                    .flatMap(place -> end.entries.get(place).times().stream())
                    .toList();
            List<Long> order =
                    stamps.stream().map(clock::virtualOf).distinct().sorted().toList();
            return List.of(
                    now,
                    stamps.stream().map(clock::withoutTicks).toList(),
                    stamps.stream()
                            .map(stamp -> Collections.binarySearch(order, clock.virtualOf(stamp)))
                            .toList(),
                    listings.stream()
                            .map(place -> end.entries.get(place).listing())
                            .toList());
        }
    }

    /** Returns what the check has seen, or would see. The check throws if it fails. */
    public Sight check(Path root, World world, Supplier<Sight> check) {
        Portrait end = world.outside().lasting().isEmpty()
                ? Portrait.of(requireNonNull(root.getParent())).orElse(null)
                : null;
        if (end == null) {
            return check.get();
        }
        String contents = end.contents();
        long now = world.clock().now();
        Function<Looked, List<Object>> view = looked -> looked.view(end, world.clock(), now);
        Optional<Looked> before = find(contents, view);
        if (before.isPresent()) {
            return before.get().sightOf(end);
        }
        Sight sight = check.get();
        // A check that leaves something behind, such as a count, has to run each time.
        if (world.outside().lasting().isEmpty() && !sight.equals(Sight.EVERYTHING)) {
            Looked looked = Looked.with(sight, end);
            remember(contents, looked, view.apply(looked));
        }
        return sight;
    }

    private synchronized Optional<Looked> find(String contents, Function<Looked, List<Object>> view) {
        return passed.getOrDefault(contents, Map.of()).entrySet().stream()
                .filter(seen -> seen.getValue().contains(view.apply(seen.getKey())))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private synchronized void remember(String contents, Looked looked, List<Object> view) {
        if (++ends % MOST_ENDS == 0) {
            passed.clear();
        }
        passed.computeIfAbsent(contents, unused -> new HashMap<>())
                .computeIfAbsent(looked, unused -> new HashSet<>())
                .add(view);
    }
}
