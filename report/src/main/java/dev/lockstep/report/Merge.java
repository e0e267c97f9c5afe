package dev.lockstep.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The results of all the shards of one run. Whatever is missing, doubled or from another run is a problem. */
final class Merge {
    private final List<String> problems = new ArrayList<>();
    private final List<MatrixResult> shards = new ArrayList<>();
    private final List<MutantsResult> proposed = new ArrayList<>();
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
                if (!Files.exists(input.resolve(ResultFiles.MUTANTS))) {
                    problems.add(file + " is missing");
                }
            } catch (IOException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
            if (Files.isDirectory(input)) {
                addTheRest(input);
            }
        }
    }

    private void addTheRest(Path directory) throws IOException {
        Results results = new ResultFiles(directory).read();
        problems.addAll(results.unreadable());
        results.mutants().ifPresent(proposed::add);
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

    private MatrixResult matrix() {
        Share whole = Share.join(shards.stream().map(Share::of).toList(), problems);
        int total = shards.stream().mapToInt(MatrixResult::total).max().orElse(0);
        return new MatrixResult(whole.rows(), whole.problem(), total, "", whole.selected(), "");
    }

    private MutantsResult mutants() {
        Share whole = Share.join(proposed.stream().map(Share::of).toList(), problems);
        List<String> notes = proposed.stream()
                .flatMap(shard -> shard.notes().stream())
                .distinct()
                .toList();
        return new MutantsResult(whole.rows(), whole.problem(), notes, "", whole.selected(), "");
    }

    Results results() {
        return new Results(
                shards.isEmpty() && !proposed.isEmpty() ? Optional.empty() : Optional.of(matrix()),
                ifAny(explorations),
                ifAny(jcstress),
                List.copyOf(timelines.values()),
                List.of(),
                proposed.isEmpty() ? Optional.empty() : Optional.of(mutants()));
    }

    private static <T> Optional<List<T>> ifAny(Map<String, T> byName) {
        return byName.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(byName.values()));
    }
}
