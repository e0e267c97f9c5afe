package dev.lockstep.harness.internal.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lockstep.harness.ExplorationResult;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.footprint.LockSpan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes {@code exploration.json} and the timelines into a reports directory. */
public record Reports(Path directory) {
    private static final int LONGEST_SLUG = 80;

    /** Returns the directory that {@code lockstep.reports} names, or nothing if that is the empty string. */
    public static Optional<Reports> configured() {
        String directory = System.getProperty("lockstep.reports", "target/reports");
        return directory.isEmpty() ? Optional.empty() : Optional.of(new Reports(Path.of(directory)));
    }

    public void writeExploration(String name, List<String> actors, ExplorationResult result) {
        ObjectNode entry = Json.MAPPER.createObjectNode().put("name", name);
        actors.forEach(entry.putArray("actors")::add);
        entry.put("schedules", result.schedules())
                .put("exhausted", result.exhausted())
                .put("seconds", result.elapsed().toMillis() / 1000.0)
                .put("bound", result.bound())
                .put("finding", result.finding().map(Finding::message).orElse(""));
        try {
            merge(name, entry);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        result.finding()
                .ifPresentOrElse(
                        finding -> writeTimeline(name, finding.message(), (RecordedTrace) finding.trace()),
                        () -> removeTimeline(name));
    }

    private void merge(String name, ObjectNode entry) throws IOException {
        Path file = Files.createDirectories(directory).resolve("exploration.json");
        // Tests may run in several threads and in several JVMs.
        synchronized (Reports.class) {
            try (FileChannel turn = FileChannel.open(
                            directory.resolve(".exploration.lock"),
                            StandardOpenOption.CREATE,
                            StandardOpenOption.WRITE);
                    FileLock held = turn.lock()) {
                Map<String, JsonNode> byName = new TreeMap<>();
                if (Files.exists(file)) {
                    Json.MAPPER
                            .readTree(file.toFile())
                            .path("explorations")
                            .forEach(old -> byName.put(old.path("name").asText(), old));
                }
                byName.put(name, entry);
                ObjectNode all = Json.MAPPER.createObjectNode();
                all.putArray("explorations").addAll(byName.values());
                replace(file, all);
            }
        }
    }

    public void writeTimeline(String name, String failure, RecordedTrace trace) {
        ObjectNode timeline = Json.MAPPER
                .createObjectNode()
                .put("name", name)
                .put("failure", failure)
                .put("schedule", trace.schedule());
        trace.actors().forEach(timeline.putArray("actors")::add);
        ArrayNode steps = timeline.putArray("steps");
        for (Step step : trace.steps()) {
            steps.addObject()
                    .put("actor", step.actor())
                    .put("text", step.text())
                    .put("result", step.result());
        }
        ArrayNode locks = timeline.putArray("locks");
        for (LockSpan lock : trace.locks()) {
            locks.addObject()
                    .put("actor", trace.actors().get(lock.actor()))
                    .put("path", lock.path())
                    .put("exclusive", lock.exclusive())
                    .put("from", lock.from())
                    .put("to", lock.to());
        }
        try {
            Files.createDirectories(directory.resolve("timelines"));
            replace(timelineFile(name), timeline);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Removes what an earlier failure left, so that the report does not show it as today's. */
    public void removeTimeline(String name) {
        try {
            Files.deleteIfExists(timelineFile(name));
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private Path timelineFile(String name) {
        String words = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        // The hash keeps apart names that differ only in what the slug drops.
        String slug =
                words.substring(0, Math.min(words.length(), LONGEST_SLUG)) + "-" + Integer.toHexString(name.hashCode());
        return directory.resolve("timelines").resolve(slug.replaceAll("^-+", "") + ".json");
    }

    private static void replace(Path file, JsonNode json) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(temporary.toFile(), json);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private UncheckedIOException cannotWrite(IOException cause) {
        return new UncheckedIOException("Cannot update the report in " + directory + ": " + cause, cause);
    }

    /** Loads Jackson only when there is something to write. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }
}
