package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffspringTest extends StoreTestBase {
    @Test
    void aForkCopiesEventsAndBlobsButNotUsageAndLeavesItsParentAlone() throws IOException {
        Path blobs = Files.createDirectories(files.old("parent").resolve("checkpoints/blobs"));
        Files.writeString(blobs.resolve("abc"), "blob");
        store.append("parent", "provider_usage", Map.of());
        var before = new StoreFiles(root.resolve("parent")).contents();

        Session fork = store.fork("parent", named("kid"));

        assertThat(contents(store.readRaw("kid"))).containsExactly("parent 1", "parent 2", "session_fork");
        assertThat(store.readRaw("kid")).extracting(Event::id).containsExactly("kid:1", "kid:2", "kid:3");
        assertThat(root.resolve("kid/checkpoints/blobs/abc")).hasContent("blob");
        assertThat(fork.title()).isEqualTo("About parent (fork)");
        assertThat(store.get("kid").fields())
                .containsEntry("sessionKind", "fork")
                .containsEntry("rootSessionId", "parent")
                .containsEntry("forkedFromEventId", "parent:3")
                .containsEntry("eventCount", 3);
        assertThat(new StoreFiles(root.resolve("parent")).contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aForkOfACompactedSessionHasItsParentsHistory(boolean listed) throws IOException {
        store.create(named("parent"));
        store.append("parent", "provider_usage", Map.of());
        store.append("parent", "message", Map.of("content", "summarised"));
        store.append("parent", "message", Map.of("content", "preserved"));
        var references = listed ? List.of(Map.of("sequence", 1), Map.of("sequence", 2)) : List.of();
        store.append(
                "parent",
                "session_compaction",
                Map.of("summary", "s", "compactedThroughSequence", 2, "compactableEvents", references));

        store.fork("parent", named("kid"));

        assertThat(contents(store.readRehydrated("kid")))
                .containsExactly("session_compaction", "preserved", "session_fork");
    }

    @Test
    void aChildIsRecordedInBothLogs() throws IOException {
        files.old("parent");

        store.createChild("parent", named("kid").with("agentName", "reviewer"), "Check it.");

        Event link = store.readRaw("kid").get(0);
        assertThat(link.type()).isEqualTo("session_child");
        assertThat(link.payload())
                .containsEntry("childSessionId", "kid")
                .containsEntry("agentName", "reviewer")
                .containsEntry("depth", 1)
                .isEqualTo(store.readRaw("parent").get(2).payload());
    }

    @Test
    void aSpecHasOneImplementationForEachSource() throws IOException {
        files.old("draft");
        files.old("other");

        String first =
                store.implementSpec("draft", "csv", NewSession.untitled()).id();

        assertThat(store.implementSpec("draft", "csv", NewSession.untitled()).id())
                .isEqualTo(first);
        assertThat(store.implementSpec("draft", "pdf", NewSession.untitled()).id())
                .isNotEqualTo(first);
        assertThat(store.implementSpec("other", "csv", NewSession.untitled()).id())
                .isNotEqualTo(first);
    }

    @Test
    void lineageAndTreeFollowTheParents() throws IOException {
        files.old("a");
        files.old("b", "a");
        store.createUnder("b", named("c"));
        store.createUnder("a", named("d"));

        assertThat(store.lineage("c")).extracting(Session::id).containsExactly("a", "b", "c");
        assertThat(store.tree("a"))
                .extracting(entry -> entry.session().id() + entry.depth())
                .containsExactly("a0", "b1", "c2", "d1");
    }

    @Test
    void lineageAndTreeFailOnAMissingAncestorAndOnACycle() throws IOException {
        files.old("orphan", "gone");
        files.old("x", "y");
        files.old("y", "x");

        assertThatThrownBy(() -> store.lineage("orphan")).hasMessageContaining("missing parent: gone");
        assertThatThrownBy(() -> store.tree("orphan")).hasMessageContaining("missing parent: gone");
        assertThatThrownBy(() -> store.lineage("x")).hasMessageContaining("cycle");
        assertThatThrownBy(() -> store.tree("x")).hasMessageContaining("cycle");
    }

    @Test
    void theListIsNewestFirstAndWarnsOfWhatItSkips() throws IOException {
        files.old("a");
        files.session("b", StoreFiles.RECENT, null, 0);
        Files.writeString(files.old("c").resolve("metadata.json"), "{");
        List<String> warnings = new ArrayList<>();

        assertThat(store.list(warnings::add)).extracting(Session::id).containsExactly("b", "a");
        assertThat(warnings).singleElement().asString().contains("metadata.json", "not valid JSON");
    }
}
