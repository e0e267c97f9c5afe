package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.sessions.fixtures.OddFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.LockFile;
import dev.lockstep.sessions.locks.LockMode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Prune on what people, editors and crashes leave in a store. */
class UntidyStoreTest extends StoreTestBase {
    private Path bareDirectory(String name, Duration age, String... entries) throws IOException {
        Path directory = Files.createDirectory(root.resolve(name));
        for (String entry : entries) {
            Files.createFile(directory.resolve(entry));
        }
        return Files.setLastModifiedTime(directory, FileTime.from(StoreFiles.NOW.minus(age)));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkInsideASessionGoesAndItsTargetStays() throws IOException {
        Path precious = Files.writeString(
                Files.createDirectory(temporary.resolve("elsewhere")).resolve("file"), "x");
        Files.createSymbolicLink(files.old("old").resolve("link"), precious.getParent());

        prune();

        assertThat(precious).as("file behind a link").exists();
        assertThat(files.names()).isEmpty();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkInPlaceOfASessionIsLeftAndNeverWrittenThrough() throws IOException {
        StoreFiles elsewhere = new StoreFiles(temporary.resolve("elsewhere"));
        Files.createSymbolicLink(root.resolve("linked"), elsewhere.old("linked"));
        var before = elsewhere.contents();

        PruneReport report = prune();

        assertThatThrownBy(() -> store.append("linked", "message", Map.of()))
                .isInstanceOf(NoSuchSessionException.class);
        assertThat(elsewhere.contents()).as("session behind a link").isEqualTo(before);
        assertThat(files.names()).containsExactly("linked");
        assertThat(report.warnings()).singleElement().asString().contains("linked", "link");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void theRootMayBeALink() throws IOException {
        files.old("old");
        try (SessionStore linked = new StoreFiles(Files.createSymbolicLink(temporary.resolve("link"), root)).open()) {
            linked.create(named("new"));
            linked.prune(StoreFiles.MONTH, PruneMode.REMOVE);
        }

        assertThat(files.names()).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "original copy"})
    void aCopyUnderAnotherNameIsKeptAndTheOriginalJudgedByItself(String name) throws IOException {
        files.old("parent");
        Files.move(files.old("original", "parent"), root.resolve(name));
        files.old("original");

        PruneReport report = prune();

        assertThat(files.names()).as("copy and its parent").containsExactly(name, "parent");
        assertThat(reasons(report.kept()).get(name)).contains("sessionId is \"original\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{\"sessionId\": \"bad\", \"updatedAt\": \"2020-01-01T00:00:00Z\"} {}",
                "{\"sessionId\": \"bad\", \"updatedAt\": \"2020-01-01T00:00:00Z\", \"UPDATEDAT\": \"2099-01-01T00:00:00Z\"}",
                "{\"sessionId\": \"bad\", \"updatedAt\": \"2099-01-01T00:00:00Z\", \"updatedAt\": \"2020-01-01T00:00:00Z\"}",
                "{\"sessionId\": \"bad\", \"updatedAt\": \"2020-01-01T00:00:00Z\", \"parentSessionId\": 7}"
            })
    void malformedMetadataIsKeptAndReported(String metadata) throws IOException {
        Files.writeString(files.old("bad").resolve("metadata.json"), metadata);
        files.old("old");

        PruneReport report = prune();

        assertThat(reasons(report.kept())).as("reported as malformed").containsOnlyKeys("bad");
        assertThat(report.kept().get(0).reason()).startsWith("its metadata is malformed: ");
        assertThat(files.names()).containsExactly("bad");
    }

    @Test
    void aSessionWithAStrayCommaStillKeepsItsParent() throws IOException {
        files.old("parent");
        files.old("bad", "parent");
        files.edit("bad/metadata.json", "\"title\"", ",\"title\"");

        prune();

        assertThat(files.names()).as("malformed session and its parent").containsExactly("bad", "parent");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kid", "kid/metadata.json"})
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aSessionThatWasMovedAndLinkedBackStillKeepsItsParent(String moved) throws IOException {
        files.old("parent");
        files.old("kid", "parent");
        Files.createSymbolicLink(root.resolve(moved), Files.move(root.resolve(moved), temporary.resolve("elsewhere")));

        prune();

        assertThat(files.names()).as("linked session and its parent").containsExactly("kid", "parent");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no FIFOs")
    void aPipeInPlaceOfTheRootIsNeverWaitedFor() throws Exception {
        Files.delete(root);
        OddFiles.pipe(root);

        assertThatThrownBy(this::prune).isInstanceOf(NotDirectoryException.class);
        assertThatThrownBy(() -> store.list(warning -> {})).isInstanceOf(NotDirectoryException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void readsMetadataAsWindowsEditorsSaveIt(String charset) throws IOException {
        files.old("parent");
        files.old("old");
        files.session("recent", StoreFiles.RECENT, "parent", 0);
        for (String id : files.names()) {
            Path file = root.resolve(id).resolve("metadata.json");
            String text = Files.readString(file)
                    .replace("updatedAt", "UpdatedAt")
                    .replace("parentSessionId", "PARENTSESSIONID");
            Files.writeString(file, "\uFEFF" + text.replace("\n", "\r\n\r\n"), Charset.forName(charset));
        }

        assertThat(reasons(prune().kept())).isEqualTo(Map.of("parent", PARENT));
        assertThat(files.names()).containsExactly("parent", "recent");
    }

    @Test
    void hugeOrDeeplyNestedMetadataIsKeptWithItsParent() throws IOException {
        files.old("parent");
        OddFiles.gigabyte(files.old("huge", "parent").resolve("metadata.json"));
        files.old("deep");
        files.edit("deep/metadata.json", "\"About deep\"", "[".repeat(5000) + "]".repeat(5000));

        Map<String, String> kept = reasons(prune().kept());

        assertThat(kept.get("huge")).endsWith("larger than the limit of 4 MiB");
        assertThat(kept.get("parent")).isEqualTo(PARENT);
        assertThat(kept.get("deep")).contains("nesting depth");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no FIFOs")
    void aPipeInPlaceOfAFileIsNeverWaitedFor() throws Exception {
        for (String file : new String[] {"metadata.json", "lease.lock", "events.jsonl"}) {
            Path pipe = files.old(file.substring(0, 5)).resolve(file);
            Files.delete(pipe);
            OddFiles.pipe(pipe);
        }

        assertThatThrownBy(() -> store.readRaw("event")).hasMessageEndingWith("not a regular file");
        assertThat(reasons(prune().kept()))
                .containsOnlyKeys("metad", "lease")
                .allSatisfy((id, reason) -> assertThat(reason).endsWith("not a regular file"));
    }

    @Test
    void aDirectoryThatIsBeingMadeIsLeftAlone() throws IOException {
        files.old("old");
        bareDirectory("new", Duration.ofSeconds(1));
        bareDirectory("leased", Duration.ofHours(23), "lease.lock");

        assertThat(prune().warnings()).as("remarks on young directories").isEmpty();
        assertThat(files.names()).containsExactly("leased", "new");
    }

    @Test
    void aDayOldDirectoryWithNoDataIsReclaimedUnlessItsLeaseIsHeld() throws IOException {
        files.old("old");
        bareDirectory("empty", Duration.ofHours(25));
        bareDirectory("locks", Duration.ofHours(25), "lease.lock", "session.lock");
        bareDirectory("held", Duration.ofHours(25), "lease.lock");

        try (LockFile creator = files.holdLease("held", LockMode.SHARED)) {
            dryRun();
            assertThat(files.names()).hasSize(4);
            prune();
        }

        assertThat(files.names()).as("day-old directories with no data").containsExactly("held");
    }

    @Test
    void aRootThatIsNoStoreIsLeftAsItIs() throws IOException {
        bareDirectory("logs", Duration.ofDays(400));
        bareDirectory("zero_downtime", Duration.ofDays(400), "session.lock");
        Files.writeString(Files.createDirectory(root.resolve("dataset")).resolve("metadata.json"), "{\"rows\": 3}");
        var before = files.contents();

        PruneReport report = prune();

        assertThat(files.contents()).as("a root that is no store").isEqualTo(before);
        assertThat(report.warnings()).hasSize(2).allMatch(warning -> warning.endsWith("may not be a store"));
    }

    @ParameterizedTest
    @CsvSource({"zero_20250110100000_1736503200000000000_1, lease.lock", "half, pruned-half.json"})
    void aGeneratedIdOrATombstoneShowsAStoreWithNoSessionLeft(String name, String file) throws IOException {
        bareDirectory(name, Duration.ofDays(2), file);
        bareDirectory("other", Duration.ofDays(2));

        prune();

        assertThat(files.names()).as("a store with no session left").isEmpty();
    }

    @Test
    void strayFilesAndFoldersAreLeftAlone() throws IOException {
        Files.createFile(root.resolve(".DS_Store"));
        Files.createFile(root.resolve("notes"));
        bareDirectory("backup", Duration.ofDays(400), "events.jsonl", "lease.lock");
        bareDirectory("rescued", Duration.ofDays(400), "pruned-other.json");
        bareDirectory(".git", Duration.ofDays(400));
        var before = files.contents();

        PruneReport report = prune();

        assertThat(files.contents()).as("stray files and folders").isEqualTo(before);
        assertThat(report.warnings()).hasSize(3).contains("leaving backup alone: it has no metadata.json");
        assertThat(report.failed()).isEmpty();
    }

    @Test
    void aSessionNestedPastTheLimitStaysWholeAndKeepsItsParent() throws IOException {
        files.old("parent");
        Files.createDirectories(files.old("deep", "parent").resolve("d/".repeat(130)));
        files.old("old");

        PruneReport report = prune();

        assertThat(reasons(report.failed()).get("deep")).endsWith("nested deeper than the limit of 128 folders");
        assertThat(store.lineage("deep")).hasSize(2);
        assertThat(ids(report.removed())).containsExactly("old");
    }
}
