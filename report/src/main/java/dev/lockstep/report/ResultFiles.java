package dev.lockstep.report;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The result files of one reports directory, which is created when something is put in it. */
public final class ResultFiles {
    static final String MATRIX = "fault-matrix.json";
    static final String MUTANTS = "mutants.json";
    private static final String EXPLORATIONS = "exploration.json";
    private static final String JCSTRESS = "jcstress.json";
    private static final String TIMELINES = "timelines";
    private static final int LONGEST_SLUG = 80;

    record ExplorationFile(List<SearchResult> explorations) {}

    record JcstressFile(List<JcstressResult> tests) {}

    private final Path directory;

    public ResultFiles(Path directory) {
        this.directory = directory;
    }

    /** Reads files of this format version and of every earlier one. */
    public Results read() throws IOException {
        List<String> unreadable = new ArrayList<>();
        List<Timeline> timelines = new ArrayList<>();
        for (Path file : timelineFiles()) {
            read(file, Timeline.class, unreadable).ifPresent(timelines::add);
        }
        return new Results(
                read(directory.resolve(MATRIX), MatrixResult.class, unreadable),
                read(directory.resolve(EXPLORATIONS), ExplorationFile.class, unreadable)
                        .map(ExplorationFile::explorations),
                read(directory.resolve(JCSTRESS), JcstressFile.class, unreadable)
                        .map(JcstressFile::tests),
                timelines,
                unreadable,
                read(directory.resolve(MUTANTS), MutantsResult.class, unreadable));
    }

    private static <T> Optional<T> read(Path file, Class<T> type, List<String> unreadable) {
        try {
            return Files.exists(file) ? Optional.of(ResultJson.read(file, type)) : Optional.empty();
        } catch (IOException e) {
            unreadable.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private List<Path> timelineFiles() throws IOException {
        Path timelines = directory.resolve(TIMELINES);
        if (!Files.isDirectory(timelines)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(timelines)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }

    /** Replaces the file of each result that is present. */
    public void put(Results results) throws IOException {
        if (results.explorations().isPresent()) {
            ResultJson.write(
                    directory.resolve(EXPLORATIONS),
                    new ExplorationFile(results.explorations().get()));
        }
        if (results.jcstress().isPresent()) {
            putJcstress(results.jcstress().get());
        }
        for (Timeline timeline : results.timelines()) {
            put(timeline);
        }
        if (results.matrix().isPresent()) {
            put(results.matrix().get());
        }
        if (results.mutants().isPresent()) {
            put(results.mutants().get());
        }
    }

    /** Adds a search, in place of one of its name. Several threads and processes may do so at once. */
    public void put(SearchResult search) throws IOException {
        Path file = Files.createDirectories(directory).resolve(EXPLORATIONS);
        synchronized (ResultFiles.class) {
            try (FileChannel turn = FileChannel.open(directory.resolve(".exploration.lock"), CREATE, WRITE);
                    FileLock held = turn.lock()) {
                Map<String, SearchResult> byName = new TreeMap<>();
                if (Files.exists(file)) {
                    ResultJson.read(file, ExplorationFile.class)
                            .explorations()
                            .forEach(old -> byName.put(old.name(), old));
                }
                byName.put(search.name(), search);
                ResultJson.write(file, new ExplorationFile(List.copyOf(byName.values())));
            }
        }
    }

    /** Adds a timeline, in place of one of its name. */
    public void put(Timeline timeline) throws IOException {
        ResultJson.write(timelineFile(timeline.name()), timeline);
    }

    public void put(MatrixResult matrix) throws IOException {
        ResultJson.write(directory.resolve(MATRIX), matrix);
    }

    public void put(MutantsResult mutants) throws IOException {
        ResultJson.write(directory.resolve(MUTANTS), mutants);
    }

    public void putJcstress(List<JcstressResult> tests) throws IOException {
        ResultJson.write(directory.resolve(JCSTRESS), new JcstressFile(tests));
    }

    public void removeTimeline(String name) throws IOException {
        Files.deleteIfExists(timelineFile(name));
    }

    public void removeMatrix() throws IOException {
        Files.deleteIfExists(directory.resolve(MATRIX));
    }

    public void removeMutants() throws IOException {
        Files.deleteIfExists(directory.resolve(MUTANTS));
    }

    private Path timelineFile(String name) {
        String words = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        // The hash keeps apart names that differ only in what the slug drops.
        String slug =
                words.substring(0, Math.min(words.length(), LONGEST_SLUG)) + "-" + Integer.toHexString(name.hashCode());
        return directory.resolve(TIMELINES).resolve(slug.replaceAll("^-+", "") + ".json");
    }
}
