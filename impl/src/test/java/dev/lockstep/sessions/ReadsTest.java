package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadsTest extends StoreTestBase {
    @Test
    void aSessionThatNeverExistedReadsAsEmpty() throws IOException {
        assertThat(store.readRaw("none")).isEmpty();
        assertThat(store.readRehydrated("none")).isEmpty();
        assertThat(files.names()).isEmpty();
    }

    @Test
    void dropsATornLastLine() throws IOException {
        Files.writeString(files.old("a").resolve("events.jsonl"), "{\"id\":", StandardOpenOption.APPEND);

        assertThat(contents(store.readRaw("a"))).containsExactly("a 1", "a 2");
    }

    @Test
    void anyOtherBadLineIsAnErrorThatNamesIt() throws IOException {
        files.old("a");
        files.edit("a/events.jsonl", "{\"id\":\"a:2\"", "oops");

        assertThatThrownBy(() -> store.readRaw("a")).hasMessageContainingAll("events.jsonl", "line 2");
        assertThatThrownBy(() -> store.append("a", "message", Map.of())).hasMessageContaining("line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r", "\n \n"})
    void readsALogSavedWithAByteOrderMarkAndOtherLineEnds(String lineEnd) throws IOException {
        Path log = files.old("a").resolve("events.jsonl");
        Files.writeString(log, "\uFEFF" + Files.readString(log).replace("\n", lineEnd));

        store.append("a", "message", Map.of("content", "after"));

        assertThat(contents(store.readRaw("a"))).containsExactly("a 1", "a 2", "after");
    }

    @Test
    void theLastSummaryTakesThePlaceOfTheEventsThatItLists() throws IOException {
        files.session("a", StoreFiles.OLD, null, 4);
        var listed = List.of(Map.of("sequence", 2), Map.of("sequence", 3));
        store.append("a", "session_compaction", Map.of("summary", "s", "compactableEvents", listed));
        store.append("a", "message", Map.of("content", "after"));

        assertThat(contents(store.readRehydrated("a"))).containsExactly("a 1", "session_compaction", "a 4", "after");
        assertThat(store.readRaw("a")).hasSize(6);
    }

    @Test
    void withNoListASummaryReplacesEverythingUpToASequence() throws IOException {
        files.session("a", StoreFiles.OLD, null, 3);
        store.append("a", "session_compaction", Map.of("summary", "s", "compactedThroughSequence", 2));

        assertThat(contents(store.continueSession("a").history())).containsExactly("session_compaction", "a 3");
    }

    @Test
    void aContinuationFallsBackToTheRawLogOnABadCompaction() throws IOException {
        files.old("a");
        store.append("a", "session_compaction", Map.of("summary", "s", "compactableEvents", "all"));

        assertThatThrownBy(() -> store.readRehydrated("a")).isInstanceOf(BadCompactionException.class);
        Continuation continuation = store.continueSession("a");
        assertThat(continuation.history()).hasSize(3);
        assertThat(continuation.warnings()).singleElement().asString().contains("a:3", "raw history");
    }

    @Test
    void aLogThatWasCutShortIsContinuedWithAWarning() throws IOException {
        Files.writeString(files.old("a").resolve("events.jsonl"), "");

        assertThat(store.continueSession("a").warnings())
                .singleElement()
                .asString()
                .endsWith("has 0 of 2 events");
    }

    @Test
    void aLostLogIsNeverContinuedAsEmpty() throws IOException {
        Files.delete(files.old("a").resolve("events.jsonl"));

        assertThatThrownBy(() -> store.continueSession("a")).hasMessageContaining("events.jsonl: missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ""})
    void theLastOfARepeatedKeyCountsAsItDoesForZero(String lineEnd) throws IOException {
        String event = StoreFiles.event("a", 3, "message", "{\"content\":\"first\",\"content\":\"last\"}");
        Files.writeString(files.old("a").resolve("events.jsonl"), event.strip() + lineEnd, StandardOpenOption.APPEND);

        store.fork("a", named("kid"));
        store.append("a", "message", Map.of("content", "after"));

        assertThat(contents(store.readRaw("kid"))).containsExactly("a 1", "a 2", "last", "session_fork");
        assertThat(contents(store.continueSession("a").history())).containsExactly("a 1", "a 2", "last", "after");
    }

    @Test
    void aLongTextOrKeyIsReadAsZeroReadsIt() throws IOException {
        String payload = "{\"content\":\"" + "a".repeat(21_000_000) + "\",\"" + "k".repeat(60_000) + "\":1}";
        Path log = files.old("a").resolve("events.jsonl");
        Files.writeString(log, StoreFiles.event("a", 3, "message", payload), StandardOpenOption.APPEND);

        store.fork("a", named("kid"));

        Map<String, Object> copied = store.readRaw("kid").get(2).payload();
        assertThat(copied.keySet()).extracting(String::length).containsExactly(7, 60_000);
        assertThat(String.valueOf(copied.get("content")).length()).isEqualTo(21_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ""})
    void aByteThatIsNotUtf8IsReplacedAsZeroReplacesIt(String lineEnd) throws IOException {
        String event = StoreFiles.event("a", 3, "message", "{\"content\":\"caf\u00e9\"}");
        Path log = files.old("a").resolve("events.jsonl");
        Files.writeString(log, event.strip() + lineEnd, StandardCharsets.ISO_8859_1, StandardOpenOption.APPEND);

        store.fork("a", named("kid"));
        store.append("a", "message", Map.of("content", "after"));

        assertThat(contents(store.readRaw("kid"))).containsExactly("a 1", "a 2", "caf\uFFFD", "session_fork");
        assertThat(contents(store.readRaw("a"))).containsExactly("a 1", "a 2", "caf\uFFFD", "after");
    }
}
