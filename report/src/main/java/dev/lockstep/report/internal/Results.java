package dev.lockstep.report.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All that a reports directory holds. {@code unreadable} describes each file that is there and makes no sense. */
public record Results(
        Optional<MatrixResult> matrix,
        Optional<Explorations> explorations,
        Optional<Jcstress> jcstress,
        List<Timeline> timelines,
        List<String> unreadable) {
    public static Results read(Path directory) throws IOException {
        List<String> unreadable = new ArrayList<>();
        List<Timeline> timelines = new ArrayList<>();
        for (Path file : timelineFiles(directory)) {
            read(file, Timeline.class, unreadable).ifPresent(timelines::add);
        }
        return new Results(
                read(directory.resolve(MatrixResult.FILE), MatrixResult.class, unreadable),
                read(directory.resolve(Explorations.FILE), Explorations.class, unreadable),
                read(directory.resolve(Jcstress.FILE), Jcstress.class, unreadable),
                timelines,
                unreadable);
    }

    public static List<Path> timelineFiles(Path directory) throws IOException {
        Path timelines = directory.resolve(Timeline.DIRECTORY);
        if (!Files.isDirectory(timelines)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(timelines)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    private static <T> Optional<T> read(Path file, Class<T> type, List<String> unreadable) {
        try {
            return Files.exists(file) ? Optional.of(ResultFiles.read(file, type)) : Optional.empty();
        } catch (IOException e) {
            unreadable.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Whether this timeline is the evidence for a finding that an exploration lists. */
    boolean isFinding(Timeline timeline) {
        return explorations.stream()
                .flatMap(all -> all.explorations().stream())
                .anyMatch(each -> !each.finding().isEmpty() && each.name().equals(timeline.name()));
    }

    /** A part for each kind of result that is here. */
    public List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        explorations.map(Explorations::part).ifPresent(parts::add);
        if (!timelines.isEmpty()) {
            List<String> failures = timelines.stream()
                    .filter(timeline -> !timeline.failure().isEmpty() && !isFinding(timeline))
                    .map(timeline -> timeline.name() + ": " + timeline.failure())
                    .toList();
            parts.add(new Part(
                    "Timelines", timelines.size() + " drawn, " + failures.size() + " failing", failures, List.of()));
        }
        jcstress.map(Jcstress::part).ifPresent(parts::add);
        matrix.map(MatrixResult::part).ifPresent(parts::add);
        if (!unreadable.isEmpty()) {
            parts.add(new Part("Result files", unreadable.size() + " unreadable", unreadable, List.of()));
        }
        return parts;
    }
}
