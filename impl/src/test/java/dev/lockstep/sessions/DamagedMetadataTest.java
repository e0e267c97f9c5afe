package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a power cut leaves of a session's metadata must not cost the session its ancestors. */
class DamagedMetadataTest extends StoreTestBase {
    private Path metadata;

    @BeforeEach
    void writeALineage() throws IOException {
        files.old("grandparent");
        files.old("parent", "grandparent");
        metadata = root.resolve("kid/metadata.json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty", "zeroed", "cut short", "cut in the parent's id"})
    void aForkKeepsTheParentInItsLog(String damage) throws IOException {
        store.fork("parent", named("kid").with("rootSessionId", "unknown"));
        store.append("kid", "message", Map.of("content", "{\"parentSessionId\":\"quoted\"}"));
        store.close();
        files.old("quoted");
        byte[] whole = Files.readAllBytes(metadata);
        int inTheId = Files.readString(metadata).indexOf("\"parent\"") + 4;
        Files.write(
                metadata,
                switch (damage) {
                    case "empty" -> new byte[0];
                    case "zeroed" -> new byte[whole.length];
                    case "cut short" -> Arrays.copyOf(whole, 20);
                    default -> Arrays.copyOf(whole, inTheId);
                });

        prune();

        assertThat(files.names()).as("damaged fork and its ancestors").containsExactly("grandparent", "kid", "parent");
    }

    @Test
    void aChildKeepsTheParentInItsLog() throws IOException {
        store.createChild("parent", named("kid"), "Check it.");
        store.close();
        files.edit("parent/metadata.json", "2026-01-01", "2025-01-01");
        Files.write(metadata, new byte[0]);

        assertThat(reasons(prune().kept())).containsEntry("parent", PARENT).containsEntry("grandparent", PARENT);
    }

    /** The log is searched a mebibyte at a time, and this puts the name across the end of one. */
    @Test
    void theParentIsFoundFarIntoALogThatIsDamagedToo() throws IOException {
        String event = StoreFiles.event("kid", 9, "session_fork", "{\"parentSessionId\":\"parent\"}");
        String zeros = "\0".repeat((9 << 20) - event.indexOf("SessionId\":\"parent"));
        Files.writeString(files.old("kid").resolve("events.jsonl"), zeros + event);
        Files.write(metadata, new byte[0]);

        prune();

        assertThat(files.names()).as("ancestors named late in a log").containsExactly("grandparent", "kid", "parent");
    }
}
