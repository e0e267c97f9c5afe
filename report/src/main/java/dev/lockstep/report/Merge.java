package dev.lockstep.report;

import dev.lockstep.internal.Shard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The results of all the shards of one run. Whatever is missing, doubled or from another run is a problem. */
final class Merge {
    private final List<String> problems = new ArrayList<>();
    private final List<MatrixResult> shards = new ArrayList<>();
    private final Map<String, SearchResult> explorations = new LinkedHashMap<>();
    private final Map<String, JcstressResult> jcstress = new LinkedHashMap<>();
    private final Map<String, Timeline> timelines = new TreeMap<>();

    /** Reads everything at once, so that the output may replace one of the inputs. */
    Merge(List<Path> inputs) throws IOException {
        for (Path input : inputs) {
            Path file = Files.isDirectory(input) ? input.resolve(ResultFiles.MATRIX) : input;
            try {
                shards.add(ResultJson.read(file, MatrixResult.class));
            } catch (NoSuchFileException e) {
                problems.add(file + " is missing");
            } catch (IOException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
            if (Files.isDirectory(input)) {
                addTheRest(input);
            }
        }
        if (!shards.isEmpty()) {
            checkShards();
        }
    }

    private void addTheRest(Path directory) throws IOException {
        Results results = new ResultFiles(directory).read();
        problems.addAll(results.unreadable());
        results.explorations()
                .ifPresent(all -> all.forEach(each -> explorations.merge(each.name(), each, SearchResult::plus)));
        results.jcstress()
                .ifPresent(all -> all.forEach(
                        test -> jcstress.merge(test.name(), test, (first, second) -> first.good() ? second : first)));
        for (Timeline timeline : results.timelines()) {
            timelines.merge(
                    timeline.name(),
                    timeline,
                    (first, second) -> first.failure().isEmpty() ? second : first);
        }
    }

    private void checkShards() {
        shards.stream()
                .map(MatrixResult::problem)
                .filter(problem -> !problem.isEmpty())
                .forEach(problems::add);
        List<Shard> found =
                shards.stream().map(shard -> Shard.parse(shard.shard())).toList();
        int count = found.get(0).count();
        List<String> selected = shards.get(0).selected();
        if (found.stream().anyMatch(shard -> shard.count() != count)
                || shards.stream().anyMatch(shard -> !shard.selected().equals(selected))) {
            problems.add("The shards are not from one run: their counts or their lists of rows differ");
            return;
        }
        if (shards.stream().map(MatrixResult::fingerprint).distinct().count() > 1) {
            problems.add("The shards are not from one run: they were made from different sources or rows");
        }
        for (int index = 1; index <= count; index++) {
            var shard = new Shard(index, count);
            int copies = Collections.frequency(found, shard);
            String name = "Shard " + index + "/" + count;
            if (copies != 1) {
                problems.add(name + (copies == 0 ? " is missing" : " is given " + copies + " times"));
            } else if (!shards.get(found.indexOf(shard)).rows().stream()
                    .map(RowResult::id)
                    .toList()
                    .equals(shard.of(selected))) {
                problems.add(name + " does not hold all of its rows");
            }
        }
    }

    private MatrixResult matrix() {
        List<String> selected = shards.isEmpty() ? List.of() : shards.get(0).selected();
        return new MatrixResult(
                shards.stream()
                        .flatMap(shard -> shard.rows().stream())
                        .sorted(Comparator.comparing(row -> selected.indexOf(row.id())))
                        .toList(),
                problems.stream().distinct().collect(Collectors.joining("; ")),
                shards.stream().mapToInt(MatrixResult::total).max().orElse(0),
                "",
                selected,
                "");
    }

    Results results() {
        return new Results(
                Optional.of(matrix()),
                ifAny(explorations),
                ifAny(jcstress),
                List.copyOf(timelines.values()),
                List.of());
    }

    private static <T> Optional<List<T>> ifAny(Map<String, T> byName) {
        return byName.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(byName.values()));
    }
}
