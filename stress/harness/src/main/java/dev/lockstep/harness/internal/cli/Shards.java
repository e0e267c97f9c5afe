package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.results.Wording;
import dev.lockstep.internal.Shard;
import dev.lockstep.report.RaceResult;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results of the shards of one search, by their numbers. */
record Shards(int count, SortedMap<Integer, RaceResult> parts) {
    static Shards read(List<Path> files) {
        SortedMap<Integer, RaceResult> parts = new TreeMap<>();
        int count = 0;
        for (Path file : files) {
            RaceResult part = read(file);
            Shard shard = Shard.parse(part.shard());
            if (shard.count() == 1) {
                throw Abort.unusable(file + " is not the result of a search with --shard");
            }
            if (!parts.isEmpty()
                    && (shard.count() != count
                            || !part.search()
                                    .equals(parts.values().iterator().next().search()))) {
                throw Abort.unusable(
                        file + " and " + files.get(0) + " differ in their commands, options or number of shards");
            }
            if (parts.put(shard.index(), part) != null) {
                throw Abort.unusable("shard " + shard.label() + " is given twice");
            }
            count = shard.count();
        }
        return new Shards(count, parts);
    }

    private static RaceResult read(Path file) {
        try {
            return RaceResult.read(file);
        } catch (NoSuchFileException e) {
            throw Abort.unusable(file + " does not exist");
        } catch (IOException e) {
            throw Abort.unusable("cannot read " + file + ": " + e.getMessage());
        }
    }

    Verdict verdict() {
        if (parts.values().stream().anyMatch(part -> is(Verdict.FAILED, part))) {
            return Verdict.FAILED;
        }
        return gaps().isEmpty() ? Verdict.PASSED : Verdict.INCONCLUSIVE;
    }

    private static boolean is(Verdict verdict, RaceResult part) {
        return part.verdict().equals(Wording.key(verdict));
    }

    RaceResult merged() {
        Verdict verdict = verdict();
        Collection<RaceResult> all = parts.values();
        List<RaceResult> found = all.stream()
                .filter(part -> !part.finding().isEmpty())
                .sorted(Comparator.comparing(part -> !is(Verdict.FAILED, part)))
                .toList();
        RaceResult first = found.isEmpty() ? all.iterator().next() : found.get(0);
        Set<String> schedules = new HashSet<>(Set.of(first.schedule()));
        Map<String, Map<String, Long>> endings = new LinkedHashMap<>();
        all.forEach(part -> part.endings()
                .forEach((actor, ways) ->
                        ways.forEach((way, times) -> endings.computeIfAbsent(actor, unused -> new TreeMap<>())
                                .merge(way, times, Long::sum))));
        return new RaceResult(
                first.name(),
                first.actors(),
                Wording.key(verdict),
                all.stream().mapToLong(RaceResult::schedules).sum(),
                verdict == Verdict.PASSED,
                all.stream().mapToDouble(RaceResult::seconds).max().orElse(0),
                all.stream()
                        .map(Shards::boundOf)
                        .filter(bound -> !bound.isEmpty())
                        .distinct()
                        .collect(Collectors.joining("; ")),
                gaps(),
                endings,
                first.kind(),
                first.finding(),
                first.schedule(),
                first.steps(),
                first.race(),
                "",
                found.stream()
                        .flatMap(part -> Stream.concat(Stream.of(part), part.further().stream()))
                        .filter(part -> schedules.add(part.schedule()))
                        .toList(),
                "",
                "",
                "",
                List.of());
    }

    private static String boundOf(RaceResult part) {
        return part.bound().replaceFirst("^" + Wording.only(Shard.parse(part.shard())) + "(, )?", "");
    }

    private List<String> gaps() {
        List<String> gaps = new ArrayList<>();
        if (parts.size() < count) {
            int first = IntStream.rangeClosed(1, count)
                    .filter(index -> !parts.containsKey(index))
                    .findFirst()
                    .orElseThrow();
            gaps.add("shard " + new Shard(first, count).label() + " is missing"
                    + (count - parts.size() > 1 ? ", with " + (count - parts.size() - 1) + " more" : ""));
        }
        for (RaceResult part : parts.values()) {
            if (!part.exhausted() || !is(Verdict.PASSED, part)) {
                gaps.add("shard " + part.shard() + ": "
                        + (part.gaps().isEmpty() ? "it ended on a finding" : String.join("; ", part.gaps())));
            }
        }
        Set<String> splits = parts.values().stream().map(RaceResult::split).collect(Collectors.toSet());
        if (gaps.isEmpty() && splits.size() > 1 && !splits.contains("")) {
            gaps.add("the shards saw different steps in the same schedules, so their parts do not fit together");
        }
        return gaps;
    }
}
