package dev.lockstep.sessions.zot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.PruneReport.Entry;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ZotPruneTest {
    @TempDir
    Path home;

    private ZotFiles files;
    private Path gone;
    private Path transcript;
    private List<StaleDirectory> plan;

    @BeforeEach
    void scanOneStaleTranscript() throws IOException {
        files = new ZotFiles(home.resolve("sessions"));
        gone = home.resolve("gone");
        transcript = files.transcript("a/one.jsonl", gone);
        plan = files.open().scan().stale();
    }

    private PruneReport prune() {
        return files.open().prune(plan, PruneMode.REMOVE);
    }

    private void assertKept(String what, String reason) {
        PruneReport report = prune();
        assertThat(transcript).as(what).exists();
        assertThat(report.removed()).isEmpty();
        assertThat(report.kept())
                .singleElement()
                .extracting(Entry::reason)
                .asString()
                .contains(reason);
        assertThat(report.warnings()).singleElement().asString().contains("preserving ", reason);
    }

    @Test
    void deletesTranscriptsAndTheFoldersThatThisEmpties() throws IOException {
        files.transcript("agents/critic/sessions/a/two.jsonl", gone);

        assertThat(files.pruneAll().removed()).extracting(Entry::title).containsExactly(gone + "", gone + "");
        assertThat(files.root()).isEmptyDirectory();
    }

    @Test
    void leavesEverythingThatIsNotAStaleTranscript() throws IOException {
        Path stray = files.file("a/.DS_Store", "");
        Path copy = files.transcript("a/one.jsonl.bak", gone);
        Path notes = files.file("notes.txt", "");
        Path empty = Files.createDirectory(files.root().resolve("new"));

        PruneReport report = files.pruneAll();

        assertThat(List.of(stray, copy, notes, empty))
                .as("files that are not transcripts")
                .allMatch(Files::exists);
        assertThat(transcript).doesNotExist();
        assertThat(report.warnings()).isEmpty();
    }

    @Test
    void keepsATranscriptMadeAfterTheScan() throws IOException {
        Path late = files.transcript("a/two.jsonl", gone);

        prune();

        assertThat(late).as("a transcript made after the scan").exists();
        assertThat(transcript).doesNotExist();
    }

    @Test
    void keepsAGroupWhoseDirectoryCameBack() throws IOException {
        Files.createDirectory(gone);

        assertKept("the transcript of a directory that came back", "directory now exists");
    }

    @Test
    void keepsAGroupWhoseSecondLookupIsUnclear() throws IOException {
        Files.createFile(gone);

        assertKept("the transcript after an unclear second lookup", "not a directory");
    }

    @Test
    void keepsATranscriptThatGrewWithinOneTickOfTheClock() throws IOException {
        FileTime before = Files.getLastModifiedTime(transcript);
        Files.writeString(transcript, ZotFiles.MESSAGE, StandardOpenOption.APPEND);
        Files.setLastModifiedTime(transcript, before);

        assertKept("a transcript whose size changed", "changed since the scan");
    }

    @Test
    void keepsATranscriptThatWasRewrittenToTheSameSize() throws IOException {
        Files.setLastModifiedTime(transcript, FileTime.from(Instant.parse("2001-01-01T00:00:00Z")));

        assertKept("a transcript whose time changed", "changed since the scan");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Java gives files no identity there")
    void keepsAnotherFileThatTookATranscriptsPlace() throws IOException {
        Path other = files.transcript("a/other", home.resolve("here"));
        Files.setLastModifiedTime(other, Files.getLastModifiedTime(transcript));
        Files.move(other, transcript, StandardCopyOption.ATOMIC_MOVE);

        assertKept("a file that replaced the transcript", "changed since the scan");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void deletesNothingThroughAFolderThatBecameALink() throws IOException {
        Files.createSymbolicLink(transcript.getParent(), Files.move(transcript.getParent(), home.resolve("saved")));

        assertKept("a transcript behind a new link", "its folder is now a link");
    }

    @Test
    void doesNotCountATranscriptThatSomebodyElseDeleted() throws IOException {
        Files.delete(transcript);

        PruneReport report = prune();

        assertThat(List.of(report.removed(), report.kept(), report.failed())).allMatch(List::isEmpty);
    }

    @Test
    void aDryRunChangesNothing() throws IOException {
        Map<String, String> before = new StoreFiles(home).contents();

        PruneReport report = files.open().prune(plan, PruneMode.DRY_RUN);

        assertThat(new StoreFiles(home).contents())
                .as("the store after a dry run")
                .isEqualTo(before);
        assertThat(report.removed()).hasSize(1).isEqualTo(prune().removed());
    }

    @Test
    void refusesThePlanOfAnotherStore() {
        ZotStore other = new ZotFiles(home.resolve("other")).open();

        assertThatIllegalArgumentException().isThrownBy(() -> other.prune(plan, PruneMode.REMOVE));
        assertThat(transcript).exists();
    }
}
