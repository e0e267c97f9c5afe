package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.internal.disk.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compacted sessions, and the forks that Zero, this version and the last make of them. */
class CompactionTest extends StoreTestBase {
    /** Writes "one" to "four", with a usage record after each of the first two, and a summary of those two. */
    private void compacted(String id, boolean listed) throws IOException {
        store.create(named(id));
        List<Object> references = new ArrayList<>();
        for (String content : List.of("one", "two")) {
            for (Event event : List.of(say(id, content), store.append(id, "provider_usage", Map.of()))) {
                references.add(Map.of("id", event.id(), "sequence", event.sequence()));
            }
        }
        say(id, "three");
        say(id, "four");
        var payload = Json.object("summary", "s", "compactedThroughEventId", id + ":4", "compactedThroughSequence", 4);
        payload.put("compactableEvents", listed ? references : List.of());
        store.append(id, "session_compaction", payload);
    }

    private Event say(String id, String content) throws IOException {
        return store.append(id, "message", Map.of("content", content));
    }

    /** Renumbers the events, and leaves every payload as it is. */
    private void forkAsZeroDoes(String parent, String id) throws IOException {
        store.createUnder(parent, named(id));
        List<Event> log = store.readRaw(parent);
        List<Event> copied = log.stream().filter(event -> !event.isUsage()).toList();
        for (Event event : copied) {
            store.append(id, event.type(), event.payload());
        }
        store.append(id, "session_fork", Map.of("copiedEventCount", copied.size(), "parentEventCount", log.size()));
    }

    private List<Object> history(String id) throws IOException {
        Continuation continuation = store.continueSession(id);
        assertThat(continuation.warnings()).isEmpty();
        return contents(continuation.history()).stream()
                .filter(content -> !content.equals("session_fork"))
                .map(content -> content.equals("session_compaction") ? "summary" : content)
                .toList();
    }

    private Map<String, Object> compactionIn(String id) throws IOException {
        return store.readRaw(id).get(4).payload();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void zerosForkOfACompactedSessionHidesNothing(boolean listed) throws IOException {
        compacted("parent", listed);
        forkAsZeroDoes("parent", "kid");

        assertThat(history("parent")).containsExactly("summary", "three", "four");
        assertThat(history("kid"))
                .as("history of Zero's fork")
                .containsExactly("summary", "one", "two", "three", "four");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ourForkOfZerosForkHidesNothingFromZeroEither(boolean listed) throws IOException {
        compacted("parent", listed);
        forkAsZeroDoes("parent", "kid");

        store.fork("kid", named("grandchild"));

        assertThat(compactionIn("grandchild"))
                .as("what Zero would hide")
                .containsEntry("compactableEvents", List.of())
                .containsEntry("compactedThroughSequence", 0);
        assertThat(history("grandchild")).isEqualTo(history("kid"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ourForkNamesTheCopiesOfWhatWasSummarised(boolean listed) throws IOException {
        compacted("parent", listed);

        store.fork("parent", named("kid"));

        assertThat((List<?>) compactionIn("kid").get("compactableEvents"))
                .extracting("id")
                .containsExactly("kid:1", "kid:2");
        assertThat(history("kid")).isEqualTo(history("parent"));
    }

    @Test
    void aReferenceNeedsOnlyAnId() throws IOException {
        files.old("a");
        var listed = List.of(Map.of("id", "a:2"));
        store.append("a", "session_compaction", Map.of("summary", "s", "compactableEvents", listed));

        assertThat(history("a")).containsExactly("a 1", "summary");
    }

    @Test
    void aListWithNoIdGivesWayToTheCutoff() throws IOException {
        files.old("a");
        var listed = List.of(Map.of("sequence", 2));
        store.append(
                "a",
                "session_compaction",
                Map.of("summary", "s", "compactableEvents", listed, "compactedThroughSequence", 1));

        assertThat(history("a")).containsExactly("summary", "a 2");
    }

    /** The release wrote these files. "fork-of-zeros" is its fork of a fork like Zero's, and hid all four messages. */
    @ParameterizedTest
    @CsvSource({
        "listed,           summary three four",
        "listed-fork,      summary three four",
        "listed-fork-fork, summary three four",
        "cutoff-fork,      summary three four",
        "fork-of-zeros,    summary one two three four",
        "called,           five"
    })
    void whatTheFirstReleaseStoredOpensWholeAndSoDoesItsFork(String id, String expected) throws IOException {
        Path directory = Files.createDirectory(root.resolve(id));
        for (String name : List.of("metadata.json", "events.jsonl")) {
            try (var stored = getClass().getResourceAsStream("/stored-by-0.1.0/" + id + "/" + name)) {
                Files.copy(stored, directory.resolve(name));
            }
        }

        store.fork(id, named("kid"));

        assertThat(store.get(id).isResumable()).isTrue();
        assertThat(history(id)).as("history of a stored session").isEqualTo(List.of(expected.split(" ")));
        assertThat(history("kid")).isEqualTo(history(id));
    }
}
