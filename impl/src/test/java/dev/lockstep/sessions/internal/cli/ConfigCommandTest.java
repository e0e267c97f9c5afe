package dev.lockstep.sessions.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigCommandTest {
    private static final String THIRTY = "{\"sessions\":{\"retentionDays\":30}}";

    @TempDir
    Path home;

    Path config;
    Path old;

    @BeforeEach
    void writeAnOldSession() throws IOException {
        old = CommandRun.storeIn(home).old("old");
        config = Files.createDirectories(home.resolve(".config/zero")).resolve("config.json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                THIRTY,
                "\uFEFF{\r\n\r\n  \"sessions\": {\r\n \"retentionDays\": 30 }\r\n}\r\n",
                "{\"other\":[1],\"Sessions\":{\"RETENTIONDAYS\":30.0}}"
            })
    void theRetentionSettingIsTheCutoff(String settings) throws IOException {
        Files.writeString(config, settings);

        CommandRun run = CommandRun.of(home, "prune");

        assertThat(run.err()).as("complaint although a retention is set").isEmpty();
        assertThat(run.out()).startsWith("Removed 1 session last updated before 2025-12-02T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\uFEFF\r\n",
                "{}",
                "{\"sessions\":null}",
                "{\"sessions\":{\"retentionDays\":null}}",
                "{\"sessions\":{\"retentionDays\":0}}"
            })
    void noRetentionMeansNoCutoff(String settings) throws IOException {
        Files.writeString(config, settings);
        Files.writeString(Files.createDirectory(home.resolve(".zero")).resolve("config.json"), THIRTY);

        CommandRun run = CommandRun.of(home, "prune");

        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).startsWith("sessions prune needs a cutoff: ").contains("--older-than", "retentionDays");
        assertThat(old).exists();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "36501", "\"30\"", "1.5", "true", "[30]", "4294967326", "1e999999999"})
    void aBadRetentionIsAnErrorThatNamesTheKeyAndTheFile(String days) throws IOException {
        String settings = THIRTY.replace("30", days);
        Files.writeString(config, settings);

        CommandRun prune = CommandRun.of(home, "prune");
        CommandRun set = CommandRun.of(home, "config", "set", "theme", "dark");

        assertThat(prune.err())
                .as("error for a retention of %s", days)
                .contains(config + ": sessions.retentionDays must be")
                .hasLineCount(1);
        assertThat(prune.exit()).isEqualTo(2);
        assertThat(set.exit()).isEqualTo(2);
        assertThat(config).hasContent(settings);
        assertThat(old).exists();
    }

    @Test
    void aFileThatIsNotJsonIsNamedWithItsLineAndNotOverwritten() throws IOException {
        Files.writeString(config, "{\n  retentionDays = 30\n}");

        for (String command : new String[] {"prune", "config set sessions.retentionDays 7"}) {
            CommandRun run = CommandRun.of(home, command.split(" "));

            assertThat(run.exit()).isEqualTo(2);
            assertThat(run.err()).contains(config.toString(), "line 2").hasLineCount(1);
        }
        assertThat(config).content().contains("retentionDays = 30");
    }

    @Test
    void aWriteKeepsEveryOtherSetting() throws IOException {
        Files.writeString(config, "{\"providers\":[{\"key\":null,\"t\":0.70}],\"Sessions\":{\"retentionDays\":30}}");

        assertThat(CommandRun.of(home, "config", "set", "ui.theme", "dark").exit())
                .isZero();

        assertThat(CommandRun.of(home, "config", "get", "sessions.retentionDays")
                        .out())
                .as("retention after an unrelated write")
                .isEqualTo("30\n");
        assertThat(config).content().isEqualToIgnoringWhitespace("""
                {"providers":[{"key":null,"t":0.70}],"Sessions":{"retentionDays":30},"ui":{"theme":"dark"}}""");
    }

    @Test
    void refusesToStoreABadRetention() {
        assertThat(CommandRun.of(home, "config", "set", "sessions.retentionDays", "-1")
                        .err())
                .contains("must be");
        assertThat(config).doesNotExist();
        assertThat(CommandRun.of(home, "config", "get", "sessions.retentionDays")
                        .exit())
                .isEqualTo(1);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "making a link needs a privilege")
    void aLinkedConfigStaysALink() throws IOException {
        Path real = Files.writeString(home.resolve("dotfiles.json"), THIRTY);
        Files.createSymbolicLink(config, real);

        CommandRun.of(home, "config", "set", "sessions.retentionDays", "7");

        assertThat(config).isSymbolicLink();
        assertThat(real).content().contains("\"retentionDays\": 7");
    }

    @Test
    void theXdgVariablesComeBeforeHome() throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("c/zero")).resolve("config.json"), THIRTY);
        var environment = Map.of("HOME", home.toString(), "XDG_CONFIG_HOME", home + "/c", "XDG_DATA_HOME", home + "/d");

        CommandRun run = CommandRun.with(environment, home, InputStream.nullInputStream(), FileLocks.system(), "prune");

        assertThat(run.err()).contains("no store at " + home.resolve("d/zero/sessions"));
        assertThat(old).exists();
    }
}
