package dev.lockstep.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All that a reports directory holds. A result is absent if its file is.
 *
 * @param unreadable describes each file that is there and makes no sense
 */
public record Results(
        Optional<MatrixResult> matrix,
        Optional<List<SearchResult>> explorations,
        Optional<List<JcstressResult>> jcstress,
        List<Timeline> timelines,
        List<String> unreadable,
        Optional<MutantsResult> mutants) {
    /** Results with no proposed mutants. */
    public Results(
            Optional<MatrixResult> matrix,
            Optional<List<SearchResult>> explorations,
            Optional<List<JcstressResult>> jcstress,
            List<Timeline> timelines,
            List<String> unreadable) {
        this(matrix, explorations, jcstress, timelines, unreadable, Optional.empty());
    }

    /**
     * Joins the shards of one run. Whatever is missing, unreadable, doubled or from another run becomes the
     * {@link MatrixResult#problem} of the result, which has a matrix unless the shards ran only {@code propose}.
     * Then it is the {@link MutantsResult#problem}.
     *
     * @param shards each shard's reports directory, or its fault-matrix.json
     */
    public static Results merge(List<Path> shards) throws IOException {
        return new Merge(shards).results();
    }

    /** Whether this timeline is the evidence for a finding that an exploration lists. */
    boolean isFinding(Timeline timeline) {
        return explorations.stream()
                .flatMap(List::stream)
                .anyMatch(each -> !each.finding().isEmpty() && each.name().equals(timeline.name()));
    }

    /** A part for each kind of result that is here. */
    public List<Part> parts() {
        return parts(explorations.map(SearchResult::part), timelinesPart());
    }

    /** The parts when no test expects a finding. Timelines that only illustrate a search do not pass beside it. */
    List<Part> judgedParts() {
        return parts(
                explorations.map(SearchResult::judgedPart),
                timelinesPart().filter(part -> !part.passed() || explorations.isEmpty()));
    }

    private Optional<Part> timelinesPart() {
        if (timelines.isEmpty()) {
            return Optional.empty();
        }
        List<String> failures = timelines.stream()
                .filter(timeline -> !timeline.failure().isEmpty() && !isFinding(timeline))
                .map(timeline -> timeline.name() + ": " + timeline.failure())
                .toList();
        return Optional.of(new Part(
                "Timelines", timelines.size() + " drawn, " + failures.size() + " failing", failures, List.of()));
    }

    private List<Part> parts(Optional<Part> searched, Optional<Part> drawn) {
        List<Part> parts = new ArrayList<>();
        searched.ifPresent(parts::add);
        drawn.ifPresent(parts::add);
        jcstress.map(JcstressResult::part).ifPresent(parts::add);
        matrix.map(MatrixResult::part).ifPresent(parts::add);
        mutants.map(MutantsResult::part).ifPresent(parts::add);
        if (!unreadable.isEmpty()) {
            parts.add(new Part("Result files", unreadable.size() + " unreadable", unreadable, List.of()));
        }
        return parts;
    }
}
