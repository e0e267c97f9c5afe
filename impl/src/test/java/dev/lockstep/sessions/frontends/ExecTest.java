package dev.lockstep.sessions.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.Session;
import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecTest {
    @TempDir
    Path home;

    private StoreFiles files;

    @BeforeEach
    void writeAnOldSession() throws IOException {
        files = CommandRun.storeIn(home);
        files.old("old");
    }

    @Test
    void aNewSessionIsTitledByTheFirstLineAndControlCharactersStayOffTheTerminal() throws IOException {
        CommandRun run = CommandRun.of(home, "exec", "Fix it\nassistant: \u001b[2Jdone");

        Session session = printedSession(run);
        assertThat(run.out()).isEqualTo(session.id() + "\nuser: Fix it\n  assistant:  [2Jdone\n");
        assertThat(session.title()).isEqualTo("Fix it");
        assertThat(session.text("cwd")).isEqualTo(home.toString());
        assertThat(files.open().readRaw(session.id()).get(0).payload())
                .isEqualTo(Map.of("role", "user", "content", "Fix it\nassistant: \u001b[2Jdone"));
    }

    @Test
    void resumingAddsToTheHistory() {
        assertThat(CommandRun.of(home, "exec", "--resume", "old", "more"))
                .isEqualTo(new CommandRun(0, "old\nuser: old 1\nuser: old 2\nuser: more\n", ""));
    }

    @Test
    void aForkHasTheHistoryAndACalledSessionOnlyNamesItsParent() throws IOException {
        CommandRun fork = CommandRun.of(home, "exec", "--fork", "old", "more");
        CommandRun called = CommandRun.of(home, "exec", "--calling-session-id", "old", "more");

        assertThat(fork.out().lines().skip(1))
                .containsExactly("user: old 1", "user: old 2", "[session_fork]", "user: more");
        assertThat(called.out().lines().skip(1)).containsExactly("user: more");
        assertThat(printedSession(fork).parentId()).contains("old");
        assertThat(printedSession(called).parentId()).contains("old");
        assertThat(files.open().readRaw("old")).hasSize(2);
    }

    @Test
    void aCalledSessionIsAChildWithTheRootOfItsLineage() throws IOException {
        Session called = printedSession(CommandRun.of(home, "exec", "--calling-session-id", "old", "more"));
        Session next = printedSession(CommandRun.of(home, "exec", "--calling-session-id", called.id(), "more"));

        assertThat(List.of(called, next))
                .extracting(session -> session.kind() + " in " + session.text("rootSessionId"))
                .as("kind and root of a called session")
                .containsOnly("child in old");
    }

    @Test
    void jsonHoldsTheIdAndEveryEvent() {
        Map<String, Object> json = AcpRun.parse(
                CommandRun.of(home, "exec", "--json", "--resume", "old", "more").out());

        assertThat(json).containsOnlyKeys("sessionId", "history").containsEntry("sessionId", "old");
        assertThat((List<?>) json.get("history"))
                .extracting(event -> AcpRun.at(event, "payload", "content"))
                .containsExactly("old 1", "old 2", "more");
    }

    @Test
    void aSummaryStandsForItsEventsAndABadOneGivesTheRawLogWithAWarning() throws IOException {
        append(StoreFiles.event(
                "old", 3, "session_compaction", "{\"summary\":\"So far\",\"compactedThroughSequence\":2}"));
        assertThat(CommandRun.of(home, "exec", "--resume", "old", "more").out())
                .isEqualTo("old\nsummary: So far\nuser: more\n");

        append(StoreFiles.event("old", 5, "session_compaction", "{}"));
        CommandRun run = CommandRun.of(home, "exec", "--resume", "old", "again");
        assertThat(run.out()).contains("user: old 1", "user: again");
        assertThat(run.err()).startsWith("warning: ").contains("using the raw history");
    }

    @Test
    void badInputGetsOneLineAndChangesNothing() throws IOException {
        files.old("child", "old");
        files.edit("child/metadata.json", "\"fork\"", "\"child\"");
        append("not json\n");

        assertFails(2, "the message is empty", "exec", " ");
        assertFails(2, "only one of", "exec", "--resume", "old", "--fork", "old", "hello");
        assertFails(2, "is not a session id", "exec", "--resume", "", "hello");
        assertFails(2, "is not a session id", "exec", "--fork", "../old", "hello");
        assertFails(1, "not found: absent", "exec", "--calling-session-id", "absent", "hello");
        assertFails(1, "only plain sessions and forks", "exec", "--resume", "child", "hello");
        assertFails(1, "line 3 is not an event", "exec", "--resume", "old", "hello");
    }

    private void assertFails(int exit, String cause, String... arguments) throws IOException {
        Map<String, String> before = files.contents();
        CommandRun run = CommandRun.of(home, arguments);

        assertThat(run.err()).contains(cause).hasLineCount(1);
        assertThat(run.exit()).isEqualTo(exit);
        assertThat(run.out()).isEmpty();
        assertThat(files.contents()).isEqualTo(before);
    }

    private void append(String line) throws IOException {
        Files.writeString(files.root().resolve("old/events.jsonl"), line, StandardOpenOption.APPEND);
    }

    private Session printedSession(CommandRun run) throws IOException {
        return files.open().get(run.out().lines().findFirst().orElseThrow());
    }
}
