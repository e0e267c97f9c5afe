package dev.lockstep.sessions.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.PruneMode;
import dev.lockstep.sessions.PruneReport;
import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    @TempDir
    Path home;

    private StoreFiles files;

    @BeforeEach
    void writeAnOldSession() throws IOException {
        files = CommandRun.storeIn(home);
        files.old("old");
    }

    @Test
    void eachLineIsRecordedHoweverItWasSaved() throws IOException {
        CommandRun run = CommandRun.typing("\uFEFFone\r\n\r\n  two\r/help\n/etc/hosts", home, "resume", "old");

        assertThat(run.exit()).isZero();
        assertThat(run.out()).isEqualTo("old\nuser: old 1\nuser: old 2\n");
        assertThat(run.err()).contains("/new starts another");
        assertThat(messagesOf("old")).containsExactly("old 1", "old 2", "one", "  two", "/etc/hosts");
    }

    @Test
    void theSessionIsKeptWhileItIsOpenAndRemovedAfterNew() throws IOException {
        CommandRun run = Typist.run(
                home,
                List.of("resume", "old"),
                () -> {
                    assertThat(prune().kept())
                            .extracting(PruneReport.Entry::reason)
                            .containsExactly("open in another Zero process");
                    return "/new\n";
                },
                () -> {
                    assertThat(prune().removed())
                            .extracting(PruneReport.Entry::sessionId)
                            .containsExactly("old");
                    return "A fresh start\nand more\n";
                });

        String id = run.out().lines().toList().get(3);
        assertThat(files.names()).containsExactly(id);
        assertThat(files.open().get(id).title()).isEqualTo("A fresh start");
        assertThat(messagesOf(id)).containsExactly("A fresh start", "and more");
    }

    @Test
    void exitReleasesTheSessionAndRecordsNoMore() throws IOException {
        assertThat(CommandRun.typing("/exit\nlate\n", home, "resume", "old").exit())
                .isZero();

        assertThat(prune().removed()).hasSize(1);
    }

    @Test
    void theMenuOffersWhatCanBeResumedNewestFirst() throws IOException {
        files.session("recent", StoreFiles.RECENT, null, 0);
        files.old("helper", "old");
        files.edit("helper/metadata.json", "\"fork\"", "\"child\"");

        CommandRun newest = CommandRun.typing("\n", home, "resume");

        assertThat(newest.err()).contains(" 1  recent", " 2  old").doesNotContain("helper");
        assertThat(newest.out()).isEqualTo("recent\n");
        assertThat(CommandRun.typing("2\n", home, "resume").out()).startsWith("old\n");
        assertThat(CommandRun.typing(" old \n", home, "resume").out()).startsWith("old\n");
        assertThat(CommandRun.typing("3\n", home, "resume").err()).endsWith("not found: 3\n");
        assertThat(CommandRun.typing("", home, "resume").exit()).isEqualTo(2);
    }

    @Test
    void aSessionThatIsPrunedWhileTheMenuWaitsIsRefused() throws IOException {
        CommandRun run = Typist.run(home, List.of("resume"), () -> {
            prune();
            return "1\nhello\n";
        });

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).endsWith("zero session old was removed while it was being opened\n");
        assertThat(files.names()).isEmpty();
        assertThat(CommandRun.of(home, "resume").err()).contains("no session to resume");
    }

    @Test
    void aLineThatIsNotUtf8EndsTheRunAndKeepsTheLinesBeforeIt() throws IOException {
        var in = new ByteArrayInputStream("one\ncaf\u00e9\n".getBytes(StandardCharsets.ISO_8859_1));

        CommandRun run =
                CommandRun.with(Map.of("HOME", home.toString()), home, in, FileLocks.system(), "resume", "old");

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).isEqualTo("sessions: line 2 of the input is not UTF-8\n");
        assertThat(messagesOf("old")).containsExactly("old 1", "old 2", "one");
    }

    private List<Object> messagesOf(String id) throws IOException {
        return files.open().readRaw(id).stream()
                .map(event -> event.payload().get("content"))
                .toList();
    }

    private PruneReport prune() throws IOException {
        return files.open().prune(StoreFiles.MONTH, PruneMode.REMOVE);
    }
}
