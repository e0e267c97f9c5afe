package dev.lockstep.scenarios.support;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A listed session, read with none of the store's code.
 *
 * @param events each whole line's content, or its type if it has none
 * @param damage why the session is not whole by itself, or null
 */
record OnDisk(String parent, boolean copiesItsParent, List<String> events, List<String> blobs, String damage) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Reads every directory that has metadata. */
    static Map<String, OnDisk> listed(Path store) throws IOException {
        Map<String, OnDisk> sessions = new TreeMap<>();
        for (String id : names(store)) {
            update(sessions, store, id);
        }
        return sessions;
    }

    static void update(Map<String, OnDisk> sessions, Path store, String id) throws IOException {
        // No id begins with a dot.
        if (!id.startsWith(".")
                && store.resolve(id).resolve("metadata.json").toFile().exists()) {
            sessions.put(id, read(store.resolve(id), id));
        } else {
            sessions.remove(id);
        }
    }

    static List<String> names(Path directory) {
        File file = directory.toFile();
        return file.isDirectory() ? List.of(file.list()).stream().sorted().toList() : List.of();
    }

    private static OnDisk read(Path directory, String id) throws IOException {
        if (!directory.resolve("events.jsonl").toFile().exists()) {
            return damaged("it has no log");
        }
        try {
            JsonNode metadata = JSON.readTree(Files.readString(directory.resolve("metadata.json")));
            if (!metadata.path("sessionId").asText().equals(id)) {
                return damaged("its metadata lacks its id");
            }
            // A last line with a hole in it is as torn as one with no end.
            String log = Files.readString(directory.resolve("events.jsonl"))
                    .replaceFirst("(?m)^[^\\n\\x00]*\\x00.*\\n\\z", "");
            List<String> events = new ArrayList<>();
            JsonNode last = JSON.missingNode();
            for (String line :
                    log.substring(0, log.lastIndexOf('\n') + 1).lines().toList()) {
                last = JSON.readTree(line);
                events.add(last.at("/payload/content").asText(last.path("type").asText()));
                if (last.path("sequence").asInt() != events.size()) {
                    return damaged("line " + events.size() + " has sequence " + last.path("sequence"));
                }
            }
            if (events.size() < metadata.path("eventCount").asInt()) {
                return damaged("it has " + events.size() + " of " + metadata.path("eventCount") + " events");
            }
            String parent = metadata.path("parentSessionId").asText(null);
            return new OnDisk(parent, metadata.has("forkedFromSequence"), events, blobs(directory), null);
        } catch (JacksonException e) {
            return damaged(e.getOriginalMessage());
        }
    }

    private static List<String> blobs(Path directory) throws IOException {
        List<String> blobs = new ArrayList<>();
        for (String name : names(directory.resolve("checkpoints/blobs"))) {
            blobs.add(name + "="
                    + Files.readString(directory.resolve("checkpoints/blobs").resolve(name)));
        }
        return blobs;
    }

    private static OnDisk damaged(String why) {
        return new OnDisk(null, false, List.of(), List.of(), why);
    }

    boolean holdsAllOf(OnDisk earlier) {
        return events.size() >= earlier.events.size()
                && events.subList(0, earlier.events.size()).equals(earlier.events)
                && blobs.containsAll(earlier.blobs);
    }
}
