package dev.lockstep.sessions.internal.cli;

import static dev.lockstep.sessions.fixtures.JpFiles.expired;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.CommandRun;
import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.locks.FileLocks;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherStoresLocationTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "Linux,      ZOT_HOME XDG_STATE_HOME,     ZOT_HOME",
        "Linux,      XDG_STATE_HOME LOCALAPPDATA, XDG_STATE_HOME/zot",
        "Linux,      XDG_DATA_HOME,               .local/state/zot",
        "Mac OS X,   XDG_STATE_HOME,              XDG_STATE_HOME/zot",
        "Mac OS X,   XDG_DATA_HOME,               Library/Application Support/zot",
        "Windows 11, XDG_STATE_HOME LOCALAPPDATA, XDG_STATE_HOME/zot",
        "Windows 11, LOCALAPPDATA,                LOCALAPPDATA/zot"
    })
    void findsZotsStore(String system, String variables, String expected) throws IOException {
        Path transcript = new ZotFiles(home.resolve(expected)).transcript("sessions/a/1.jsonl", home.resolve("gone"));

        run(system, variables, home, "zot", "prune", "--all", "--yes");

        assertThat(transcript).as("a stale transcript in zot's store").doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "Linux,      JP_USER_DATA_DIR XDG_DATA_HOME, JP_USER_DATA_DIR",
        "Mac OS X,   XDG_DATA_HOME,                  XDG_DATA_HOME/jp",
        "Linux,      LOCALAPPDATA,                   .local/share/jp",
        "Mac OS X,   LOCALAPPDATA,                   Library/Application Support/jp",
        "Windows 11, LOCALAPPDATA,                   LOCALAPPDATA/jp/data"
    })
    void findsJpsUserStore(String system, String variables, String expected) throws IOException {
        Path folder = expired(home.resolve(expected).resolve("workspace/ab12c"), "1");

        run(system, variables, JpFiles.create(home).workspace(), "jp", "prune");

        assertThat(folder).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "./data", "~/data", " "})
    void aRelativeDataHomeIsIgnoredAsJpIgnoresIt(String value) throws IOException {
        JpFiles files = JpFiles.create(home);
        Path active = expired(files.local(), "1");
        JpFiles.session(files.user(), "terminal", 1);

        CommandRun run = CommandRun.with(
                Map.of("HOME", home.toString(), "XDG_DATA_HOME", value),
                files.workspace(),
                InputStream.nullInputStream(),
                FileLocks.system(),
                "jp",
                "prune");

        assertThat(active).as("a conversation that is active under HOME").exists();
        assertThat(run.out()).contains("active in a jp session");
    }

    /** Each variable names a folder of the same name in the home directory. */
    private void run(String system, String variables, Path workingDirectory, String... arguments) {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", home.toString()));
        for (String name : variables.split(" ")) {
            environment.put(name, home.resolve(name).toString());
        }
        StringWriter output = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(output), new PrintWriter(output), false);
        InputStream in = InputStream.nullInputStream();
        var surroundings = new Surroundings(
                environment, workingDirectory, system, in, terminal, StoreFiles.CLOCK, FileLocks.system());

        assertThat(SessionsCommand.run(surroundings, arguments))
                .as("%s", output)
                .isZero();
    }
}
