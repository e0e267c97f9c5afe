package dev.lockstep.sessions.internal.cli;

import static dev.lockstep.sessions.fixtures.JpFiles.PAST;
import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static dev.lockstep.sessions.fixtures.JpFiles.metadata;
import static dev.lockstep.sessions.fixtures.JpFiles.session;
import static dev.lockstep.sessions.fixtures.JpFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JpPruneCommandTest {
    @TempDir
    Path home;

    private JpFiles files;
    private Path folder;

    @BeforeEach
    void oneExpiredConversation() throws IOException {
        files = JpFiles.create(home);
        folder = expired(files.local(), "17-notes");
    }

    @Test
    void printsWhatWentAndWhatStayedOnHarmlessLines() throws IOException {
        write(folder.resolve("metadata.json"), metadata(PAST).replace("Notes", "Caf\u00e9\\n\\u001b[2J"));
        long bytes = Files.size(folder.resolve("metadata.json")) + Files.size(folder.resolve("events.json"));
        expired(files.user(), "18");
        session(files.user(), "terminal", 18);

        CommandRun run = CommandRun.of(home, "jp", "prune", "--workspace", "app");

        assertThat(run).isEqualTo(new CommandRun(0, """
                Removed 1 conversation expired by 2026-01-01T00:00:00Z (%d B):
                  17  2025-12-31  Caf\u00e9  [2J
                Kept 1 old enough to remove:
                  18  2025-12-31  active in a jp session
                """.formatted(bytes), ""));
    }

    @Test
    void findsTheWorkspaceFromAFolderInsideIt() throws IOException {
        Files.createDirectories(files.workspace().resolve("src/main"));

        CommandRun run = CommandRun.of(home, "jp", "prune", "--workspace", "app/src/main", "--dry-run", "--json");

        assertThat(run.out()).contains("\"dryRun\": true", "\"sessionId\": \"17\"");
        assertThat(folder).exists();
    }

    @Test
    void anUnreadableSessionExitsWithOneAndNamesTheFile() throws IOException {
        Path broken = write(files.user().resolve("sessions/terminal.json"), "{");

        CommandRun run = CommandRun.of(home, "jp", "prune", "--workspace", "app");

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).hasLineCount(1).contains("removing nothing", broken.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "--workspace=typo, no such directory",
        "--workspace=,     empty value",
        "--workspace=..,   no .jp folder",
        "--root=elsewhere, not --root"
    })
    void neverFallsBackOnAWorkspaceThatWasNotMeant(String flag, String cause) {
        Map<String, String> environment = Map.of("HOME", home.toString());
        // A dry run, because there may be a real workspace above the temporary directory.
        String[] arguments = {"jp", "prune", "--dry-run", flag};

        CommandRun run = CommandRun.with(
                environment, files.workspace(), InputStream.nullInputStream(), FileLocks.system(), arguments);

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains(cause);
    }
}
