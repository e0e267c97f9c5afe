package dev.lockstep.sessions;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An empty store in a temporary directory. */
abstract class StoreTestBase {
    static final String OPEN = "open in another Zero process";
    static final String PARENT = "parent of a session that is kept";

    @TempDir
    Path temporary;

    Path root;
    StoreFiles files;
    SessionStore store;

    @BeforeEach
    void openStore() throws IOException {
        root = Files.createDirectory(temporary.resolve("sessions"));
        files = new StoreFiles(root);
        store = files.open();
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    PruneReport prune() throws IOException {
        return files.open().prune(StoreFiles.MONTH, PruneMode.REMOVE);
    }

    PruneReport dryRun() throws IOException {
        return files.open().prune(StoreFiles.MONTH, PruneMode.DRY_RUN);
    }

    SessionStore storeWith(FaultyLocks.BeforeOpen before) {
        return new SessionStore(root, StoreFiles.CLOCK, new FaultyLocks(before));
    }

    static NewSession named(String id) {
        return NewSession.untitled().withId(id);
    }

    static List<String> ids(List<PruneReport.Entry> entries) {
        return entries.stream().map(PruneReport.Entry::sessionId).toList();
    }

    static Map<String, String> reasons(List<PruneReport.Entry> entries) {
        return entries.stream().collect(Collectors.toMap(PruneReport.Entry::sessionId, PruneReport.Entry::reason));
    }

    static List<Object> contents(List<Event> events) {
        return events.stream()
                .map(event -> event.payload().getOrDefault("content", event.type()))
                .toList();
    }
}
