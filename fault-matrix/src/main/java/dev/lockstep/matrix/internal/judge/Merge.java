package dev.lockstep.matrix.internal.judge;

import dev.lockstep.report.internal.Explorations;
import dev.lockstep.report.internal.Explorations.Exploration;
import dev.lockstep.report.internal.Jcstress;
import dev.lockstep.report.internal.MatrixResult;
import dev.lockstep.report.internal.ResultFiles;
import dev.lockstep.report.internal.Results;
import dev.lockstep.report.internal.RowResult;
import dev.lockstep.report.internal.Timeline;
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
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The results of all the shards of one run. Whatever is missing, doubled or from another run is a problem. */
public final class Merge {
    private final List<String> problems = new ArrayList<>();
    private final List<MatrixResult> shards = new ArrayList<>();
    private final Map<String, Exploration> explorations = new LinkedHashMap<>();
    private final Map<String, Jcstress.Case> jcstress = new LinkedHashMap<>();
    private final Map<String, Timeline> timelines = new TreeMap<>();

    /** Reads everything at once, so that the output may replace one of the inputs. */
    public Merge(List<Path> inputs) throws IOException {
        for (Path input : inputs) {
            Path file = Files.isDirectory(input) ? input.resolve(MatrixResult.FILE) : input;
            try {
                shards.add(ResultFiles.read(file, MatrixResult.class));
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
        Results results = Results.read(directory);
        problems.addAll(results.unreadable());
        results.explorations()
                .ifPresent(
                        all -> all.explorations().forEach(each -> explorations.merge(each.name(), each, Merge::sum)));
        results.jcstress()
                .ifPresent(all -> all.tests()
                        .forEach(test ->
                                jcstress.merge(test.name(), test, (first, second) -> first.good() ? second : first)));
        if (results.unreadable().isEmpty()) {
            for (Path file : Results.timelineFiles(directory)) {
                timelines.merge(
                        file.getFileName().toString(),
                        ResultFiles.read(file, Timeline.class),
                        (first, second) -> first.failure().isEmpty() ? second : first);
            }
        }
    }

    private static Exploration sum(Exploration first, Exploration second) {
        return new Exploration(
                first.name(),
                first.actors(),
                first.schedules() + second.schedules(),
                first.exhausted() && second.exhausted(),
                first.seconds() + second.seconds(),
                first.bound(),
                first.finding().isEmpty() ? second.finding() : first.finding());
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

    public MatrixResult matrix() {
        List<String> selected = shards.isEmpty() ? List.of() : shards.get(0).selected();
        return new MatrixResult(
                shards.stream()
                        .flatMap(shard -> shard.rows().stream())
                        .sorted(Comparator.comparing(row -> selected.indexOf(row.id())))
                        .toList(),
                problems.stream().distinct().collect(Collectors.joining("; ")),
                shards.stream().mapToInt(MatrixResult::total).max().orElse(0),
                "",
                selected);
    }

    public void writeTo(Path directory) throws IOException {
        if (!explorations.isEmpty()) {
            ResultFiles.write(
                    directory.resolve(Explorations.FILE), new Explorations(List.copyOf(explorations.values())));
        }
        if (!jcstress.isEmpty()) {
            ResultFiles.write(directory.resolve(Jcstress.FILE), new Jcstress(List.copyOf(jcstress.values())));
        }
        for (var timeline : timelines.entrySet()) {
            ResultFiles.write(directory.resolve(Timeline.DIRECTORY).resolve(timeline.getKey()), timeline.getValue());
        }
        Reports.write(directory, matrix());
    }
}
