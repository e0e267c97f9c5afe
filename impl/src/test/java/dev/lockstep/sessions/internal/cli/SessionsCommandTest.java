package dev.lockstep.sessions.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionsCommandTest {
    @TempDir
    Path home;

    StoreFiles files;

    @BeforeEach
    void writeAStore() throws IOException {
        files = CommandRun.storeIn(home);
        files.old("old");
        files.old("parent");
        files.session("recent", StoreFiles.RECENT, "parent", 1);
    }

    private CommandRun run(String arguments) {
        return CommandRun.of(home, arguments.split(" ", -1));
    }

    @Test
    void printsWhatADryRunAndARealRunDecide() {
        String decisions = """
                 1 session last updated before 2025-12-02T00:00:00Z (430 B):
                  old  2025-01-10  About old
                Kept 1 old enough to remove:
                  parent  2025-01-10  parent of a session that is kept
                """;

        assertThat(run("prune --older-than 30d --dry-run"))
                .isEqualTo(new CommandRun(0, "Would remove" + decisions + "Dry run: nothing was removed.\n", ""));
        assertThat(run("prune --older-than=720h")).isEqualTo(new CommandRun(0, "Removed" + decisions, ""));
        assertThat(run("prune --older-than 30d").out()).startsWith("No sessions to remove");
    }

    @Test
    void theJsonReportHasEveryKey() throws IOException {
        files.edit("recent/metadata.json", "\"parent\"", "\"old\"");
        files.edit("parent/metadata.json", StoreFiles.OLD, StoreFiles.RECENT);

        assertThat(run("prune --older-than 30d --json").out()).isEqualToIgnoringWhitespace("""
                {"cutoff": "2025-12-02T00:00:00Z", "dryRun": false, "failed": [],
                 "kept": [{"bytes": 430, "kind": "", "reason": "parent of a session that is kept",
                           "sessionId": "old", "title": "About old", "updatedAt": "2025-01-10T10:00:00Z"}],
                 "removed": []}""");
    }

    @Test
    void aFailureHasItsOwnHeadingInADryRunAndExitsOne() throws IOException {
        Files.delete(files.root().resolve("old/session.lock"));
        Files.createDirectory(files.root().resolve("old/session.lock"));

        CommandRun dry = run("prune --older-than 30d --dry-run");
        CommandRun real = run("prune --older-than 30d");

        assertThat(dry.out()).as("heading of a dry run's failures").contains("Could not check 1:\n  old  2025-01-10  ");
        assertThat(real.out()).contains("Could not remove 1:\n  old  2025-01-10  ");
        assertThat(dry.exit()).isEqualTo(real.exit()).isEqualTo(1);
    }

    @Test
    void aCutoffUnderADayIsAUsageErrorThatSaysWhatToDo() {
        CommandRun run = run("prune --older-than 12h");

        assertThat(run.err()).as("usage error for 12h").contains("last 24 hours", "--older-than 1d");
        assertThat(run.exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"prune --older-than ", "prune --older-than=", "prune --root "})
    void anEmptyValueNeverFallsBackToADefault(String arguments) throws IOException {
        run("config set sessions.retentionDays 30");

        assertThat(run(arguments).exit()).as("exit code for an empty value").isEqualTo(2);
        assertThat(files.names()).contains("old");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"list --dry-run", "list --older-than 30d", "tree old --dry-run", "rename old New --dry-run"})
    void otherCommandsRejectPrunesFlags(String arguments) {
        assertThat(run(arguments).exit()).as("exit code of %s", arguments).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "frobnicate, 2, frobnicate",
        "prune --older-than soon, 2, soon is not an age",
        "lineage, 2, ID",
        "lineage ../x, 2, not a session id",
        "tree none, 1, not found: none",
        "rename none New, 1, not found: none",
        "'rename old ', 2, title is empty",
        "list --root caf\uFFFD, 2, locale",
        "list --root .local/share/zero/sessions/old/metadata.json, 1, not a directory",
        "config get a..b, 2, not a key"
    })
    void badInputGetsOneLineAndChangesNothing(String arguments, int exit, String cause) throws IOException {
        var before = files.contents();

        CommandRun run = run(arguments);

        assertThat(run.exit()).isEqualTo(exit);
        assertThat(run.err()).contains(cause).hasLineCount(1);
        assertThat(files.contents()).isEqualTo(before);
    }

    @Test
    void showsTheListTheLineageAndTheTree() {
        String parent = "parent  2025-01-10  About parent\n";
        String recent = "recent  2025-12-31  [fork] About recent\n";

        assertThat(run("list").out()).isEqualTo(recent + "old  2025-01-10  About old\n" + parent);
        assertThat(run("lineage recent").out()).isEqualTo(parent + recent);
        assertThat(run("tree parent").out()).isEqualTo(parent + "  " + recent);
        assertThat(run("lineage recent --json").out())
                .startsWith("[")
                .containsSubsequence("About parent", "About recent");
        assertThat(run("tree parent --json").out().replaceAll("\\s", ""))
                .startsWith("{\"session\":{\"sessionId\":\"parent\"")
                .contains("\"children\":[{\"session\":{\"sessionId\":\"recent\"")
                .endsWith("\"children\":[]}]}");
    }

    @Test
    void aTitleIsAlwaysOneHarmlessLine() {
        CommandRun.of(home, "rename", "old", "@café 🚀\n\u001b[2J\u009b\u202Eend");

        assertThat(run("prune --older-than 30d --dry-run").out()).contains("  old  2025-01-10  @café 🚀  [2J  end\n");
        assertThat(run("list --json").out()).contains("🚀\\n\\u001B[2J\\u009b\\u202eend");
    }

    @Test
    void aRootMayHaveAccentsSpacesAndEmoji() throws IOException {
        assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "this locale cannot spell the path");
        StoreFiles accented = new StoreFiles(home.resolve("mes séances 🚀"));
        accented.old("old");

        assertThat(CommandRun.of(home, "--root", "mes séances 🚀", "prune", "--older-than", "30d")
                        .exit())
                .isZero();
        assertThat(accented.names()).isEmpty();
    }

    @Test
    void hasHelpAndAVersion() {
        assertThat(run("--help").out()).contains("prune", "list", "lineage", "tree", "rename", "config");
        assertThat(run("prune --help").out()).contains("--older-than", "--root");
        assertThat(run("--version").out()).startsWith("sessions ");
    }
}
