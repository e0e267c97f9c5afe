package dev.lockstep.sessions.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.internal.disk.Json;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ZotPruneCommandTest {
    @TempDir
    Path home;

    private ZotFiles files;
    private Path first;
    private Path second;

    @BeforeEach
    void twoStaleDirectories() throws IOException {
        files = new ZotFiles(home.resolve(".local/state/zot/sessions"));
        first = files.transcript("a/one.jsonl", home.resolve("app"));
        files.transcript("a/two.jsonl", home.resolve("app"));
        second = files.transcript("b/three.jsonl", home.resolve("lib"));
    }

    private CommandRun typing(String input, String flags) {
        return CommandRun.typing(input, home, ("zot prune " + flags).split(" "));
    }

    @Test
    void aDryRunListsTheGroupsAndAsksNothing() throws IOException {
        CommandRun run = typing("y\n", "--dry-run --all");

        assertThat(first).as("a transcript after --dry-run").exists();
        long size = Files.size(first);
        String listing = "stale session directories:\n"
                + "  1. " + home.resolve("app") + " (2 sessions, " + 2 * size + " bytes)\n"
                + "  2. " + home.resolve("lib") + " (1 session, " + size + " bytes)\n"
                + "dry run: 3 sessions in 2 directories would be deleted\n";
        assertThat(run).isEqualTo(new CommandRun(0, listing, ""));
    }

    @Test
    void deletesOnlyTheSelection() {
        CommandRun run = typing("\uFEFF2\r\nYES\r\n", "");

        assertThat(first).as("a transcript that was not selected").exists();
        assertThat(second).doesNotExist();
        assertThat(run.out())
                .contains("unmounted volume", "permanently delete 1 session in 1 directory? [y/N]")
                .endsWith("\ndeleted 1 session from 1 directory\n");
    }

    @Test
    void deletesNothingWithoutAYes() {
        for (String input : List.of("", "\n", "none\ny\n", "all\n", "all\n\n", "all\nn\n", "all\nyep\n")) {
            CommandRun run = typing(input, "");

            assertThat(first).as("a transcript that nobody agreed to delete").exists();
            assertThat(run.out()).endsWith("\nno sessions deleted\n");
            assertThat(run.exit()).isZero();
        }
    }

    @Test
    void allAndYesAskNothing() {
        assertThat(typing("", "--all -y").out()).endsWith("bytes)\ndeleted 3 sessions from 2 directories\n");
        assertThat(typing("", "")).isEqualTo(new CommandRun(0, "no stale session directories found\n", ""));
    }

    @Test
    void yesNeedsAll() {
        assertThat(typing("all\n", "--yes"))
                .as("--yes without --all")
                .isEqualTo(new CommandRun(2, "", "sessions: --yes needs --all\n"));
        assertThat(first).exists();
    }

    @Test
    void yesCannotGoWithADryRun() {
        assertThat(typing("", "--yes --all --dry-run"))
                .as("--yes with --dry-run")
                .isEqualTo(new CommandRun(2, "", "sessions: --yes cannot go with --dry-run\n"));
    }

    @Test
    void aBadOrEndlessSelectionDeletesNothing() {
        for (String selection : List.of("1,3", "1,".repeat(40_000) + "1")) {
            CommandRun run = typing(selection + "\ny\n", "");

            assertThat(run.exit()).isEqualTo(2);
            assertThat(run.err()).hasLineCount(1).containsAnyOf("3 is not between 1 and 2", "limit of 64 KiB");
            assertThat(first).exists();
        }
    }

    @Test
    void jsonIsAloneOnStdout() throws IOException {
        CommandRun dry = typing("", "--json --dry-run");
        CommandRun real = typing("all\ny\n", "--json");

        assertThat(real.out()).isEqualTo(dry.out().replace("\"dryRun\": true", "\"dryRun\": false"));
        assertThat(Json.parseObject(home, real.out().getBytes(StandardCharsets.UTF_8))
                        .get("removed"))
                .satisfies(removed -> assertThat((List<?>) removed).hasSize(3));
        assertThat(real.err()).contains("permanently delete 3 sessions in 2 directories?");
        assertThat(first).doesNotExist();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "names cannot hold control characters")
    void aDirectoryWithControlCharactersIsOneHarmlessLine() throws IOException {
        files.transcript("c/four.jsonl", home + "/new\nline\u001b[2J");
        files.transcript("c/five.jsonl", "relative\n\u001b[2J");

        CommandRun run = typing("", "--dry-run");

        assertThat(run.out()).hasLineCount(5).contains("new line [2J");
        assertThat(run.err()).isEqualTo("warning: preserving sessions for relative  [2J: not an absolute path\n");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aFailedDeletionExitsWithOneAndTheRestStillGo() {
        InputStream breakingTheFolder = new InputStream() {
            private final InputStream answer = new ByteArrayInputStream(new byte[] {'y'});

            @Override
            public int read() throws IOException {
                if (answer.available() > 0) {
                    Files.move(first.getParent(), home.resolve("moved"));
                    Files.createSymbolicLink(first.getParent(), first.getParent());
                }
                return answer.read();
            }
        };

        CommandRun run = CommandRun.with(
                Map.of("HOME", home.toString()), home, breakingTheFolder, FileLocks.system(), "zot", "prune", "--all");

        assertThat(run.exit()).as("the exit code after a failed deletion").isEqualTo(1);
        assertThat(run.out()).contains("Could not remove 2:").endsWith("deleted 1 session from 1 directory\n");
    }
}
