package dev.lockstep.sessions.zot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lockstep.sessions.fixtures.OddFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZotScanTest {
    @TempDir
    Path home;

    private ZotFiles files;
    private Path gone;

    @BeforeEach
    void store() {
        files = new ZotFiles(home.resolve("sessions"));
        gone = home.resolve("gone");
    }

    private Scan scan() throws IOException {
        return files.open().scan();
    }

    private void assertPreserved(String what, String cause) throws IOException {
        Scan scan = scan();
        assertThat(scan.stale()).as(what + " counts as stale").isEmpty();
        assertThat(scan.warnings())
                .singleElement()
                .asString()
                .startsWith("preserving ")
                .contains(cause);
    }

    @Test
    void groupsTranscriptsAtAnyDepthByTheirMissingDirectory() throws IOException {
        Path late = home.resolve("zed/deep/down");
        files.transcript("1a/one.jsonl", late);
        long bytes = Files.size(files.transcript("2b/two.jsonl", gone))
                + Files.size(files.transcript("agents/critic/sessions/2b/three.jsonl", gone));

        Scan scan = scan();

        assertThat(scan.stale())
                .extracting(StaleDirectory::cwd, StaleDirectory::sessions)
                .containsExactly(tuple(gone.toString(), 2), tuple(late.toString(), 1));
        assertThat(scan.stale().get(0).bytes()).isEqualTo(bytes);
        assertThat(scan.warnings()).isEmpty();
    }

    @Test
    void aMissingRootIsAnEmptyStore() throws IOException {
        assertThat(scan()).isEqualTo(new Scan(List.of(), List.of()));
        assertThat(files.root()).doesNotExist();
    }

    @Test
    void aDirectoryThatExistsIsNotStale() throws IOException {
        files.transcript("a/one.jsonl", Files.createDirectory(home.resolve("my project")));

        assertThat(scan()).isEqualTo(new Scan(List.of(), List.of()));
    }

    @Test
    void aLookupThatFailsIsNotAMissingDirectory() throws IOException {
        files.transcript("a/one.jsonl", home.resolve("x".repeat(300)));

        assertPreserved("a failed lookup", "xxx: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "file/project"})
    void aFileInThePathIsNotAMissingDirectory(String cwd) throws IOException {
        Files.createFile(home.resolve("file"));
        files.transcript("a/one.jsonl", home.resolve(cwd));

        assertPreserved("a path through a file", "ot a directory");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aDanglingLinkAndWhatLiesUnderItAreNotMissing() throws IOException {
        Path link = Files.createSymbolicLink(home.resolve("disk"), home.resolve("unmounted"));
        files.transcript("a/one.jsonl", link);
        files.transcript("b/two.jsonl", link.resolve("work/project"));

        Scan scan = scan();

        assertThat(scan.stale()).as("a dangling link counts as stale").isEmpty();
        assertThat(scan.warnings()).hasSize(2).allMatch(line -> line.endsWith("a link whose target is missing"));
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aSoundLinkInTheWorkingDirectoryIsFollowed() throws IOException {
        Path link = Files.createSymbolicLink(home.resolve("disk"), Files.createDirectory(home.resolve("mounted")));
        files.transcript("a/one.jsonl", link);
        files.transcript("b/two.jsonl", link.resolve("project"));

        assertThat(scan().stale()).extracting(StaleDirectory::cwd).containsExactly(link + "/project");
    }

    @Test
    void aRelativeDirectoryIsKept() throws IOException {
        files.transcript("a/one.jsonl", "no/such/project");

        assertPreserved("a relative cwd", "not an absolute path");
    }

    @Test
    void aNameThatNoPathCanHoldIsKept() throws IOException {
        files.transcript("a/one.jsonl", gone + "\0");

        assertPreserved("a name that cannot be encoded", "not a valid path here");
    }

    @Test
    void aNameThatZotCouldNotSpellIsKept() throws IOException {
        files.transcript("a/one.jsonl", gone + "\uFFFD");

        assertThat(scan().warnings())
                .as("the warning for a mangled name")
                .anyMatch(line -> line.contains("part of its name was lost"));
        assertThat(scan().stale()).isEmpty();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void linksInTheStoreAreNotFollowed() throws IOException {
        Path outside = new ZotFiles(home).transcript("elsewhere/one.jsonl", gone);
        Files.createDirectories(files.root());
        Files.createSymbolicLink(files.root().resolve("folder"), outside.getParent());
        Files.createSymbolicLink(files.root().resolve("two.jsonl"), outside);

        Scan scan = scan();

        assertThat(scan.stale()).as("transcripts found through a link").isEmpty();
        assertThat(scan.warnings()).hasSize(2).allMatch(line -> line.endsWith(": a link"));
    }

    @Test
    void aBackupFolderIsLeftAlone() throws IOException {
        files.transcript("backup/a/one.jsonl", gone);

        assertPreserved("a backup", "a backup folder");
    }

    @Test
    void aFirstLineOfAnotherTypeIsKept() throws IOException {
        files.file("a/one.jsonl", ZotFiles.text(gone).replace("\"type\":\"meta\"", "\"type\":\"note\""));

        assertPreserved("a file that is no transcript", "not a meta record");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                       | it is empty
            {"type":"meta","meta":{"cwd":"/no/such                   | not valid JSON
            []                                                       | not a JSON object
            {"type":"meta"}                                          | not a meta record
            {"type":"meta","meta":{"cwd":""}}                        | missing or empty
            {"type":"meta","meta":{"cwd":7}}                         | missing or empty
            {"type":"meta","meta":{"cwd":"/","cwd":"/no/such"}}      | cwd
            {"type":"meta","meta":{"cwd":"/no/such","CWD":"/"}}      | has both
            """)
    void aMalformedTranscriptIsKeptWithItsCause(String text, String cause) throws IOException {
        files.file("a/one.jsonl", text);

        assertPreserved("a malformed transcript", cause);
    }

    @Test
    void readsATranscriptHoweverItWasSaved() throws IOException {
        String clean = ZotFiles.text(gone);
        List<String> forms = List.of(
                "\uFEFF" + clean,
                clean.replace("\n", "\r\n"),
                clean.replace("\n", "\r"),
                "\uFEFF\r\n \n" + clean,
                clean.replace("\"cwd\"", "\"Cwd\""),
                clean.lines().findFirst().orElseThrow(),
                clean + "{\"type\":\"mess",
                clean.replace("\"7\"", "\"" + "7".repeat(500_000) + "\""),
                clean + ZotFiles.text(home));
        for (int i = 0; i < forms.size(); i++) {
            files.file("a/" + i + ".jsonl", forms.get(i));
        }

        Scan scan = scan();

        assertThat(scan.warnings()).isEmpty();
        assertThat(scan.stale()).extracting(StaleDirectory::sessions).containsExactly(forms.size());
    }

    @Test
    void aHugeTranscriptIsJudgedByItsFirstLine() throws IOException {
        OddFiles.gigabyte(files.transcript("a/one.jsonl", gone));

        assertThat(scan().stale()).extracting(StaleDirectory::bytes).containsExactly(1L << 30);
    }

    @Test
    void aHugeFileWithNoFirstLineIsKept() throws IOException {
        OddFiles.gigabyte(files.file("a/one.jsonl", ""));

        assertPreserved("a gigabyte of zeros", "limit of 1 MiB");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no FIFOs")
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPipeIsKeptWithoutBeingOpened() throws Exception {
        OddFiles.pipe(files.file("a/one.jsonl", ""));

        assertPreserved("a pipe", "not a regular file");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the path is too long")
    void foldersPastTheNestingLimitAreKept() throws IOException {
        files.transcript("d/".repeat(129) + "one.jsonl", gone);

        assertPreserved("a transcript past the limit", "limit of 128 folders");
    }
}
