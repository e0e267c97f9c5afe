package dev.lockstep.sessions.zot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.ZotFiles;
import dev.lockstep.sessions.internal.cli.Main;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The locale is fixed when a JVM starts, so each case has its own. A shell makes the names, whatever ours is. */
@Tag("stress")
@EnabledOnOs(value = OS.LINUX, disabledReason = "elsewhere the locale does not decide how names are spelt")
class ZotLocaleTest {
    private static final String ACCENTED = "\"$(printf 'caf\\303\\251 \\360\\237\\230\\200')\"";

    @TempDir
    Path home;

    @BeforeEach
    void oneProjectThatExistsAndOneThatIsGone() throws IOException {
        ZotFiles files = new ZotFiles(home.resolve("sessions"));
        files.transcript("a/here.jsonl", home + "/caf\u00e9 \ud83d\ude00");
        files.transcript("b/gone.jsonl", home + "/th\u00e9");
    }

    @Test
    void aUtf8LocaleTellsAccentedNamesApart() throws Exception {
        assertThat(dryRun("C.UTF-8", ".")).contains("th\u00e9 (1 session").doesNotContain("caf", "warning");
    }

    @Test
    void theCLocaleKeepsThemAllWithAWarning() throws Exception {
        assertThat(dryRun("C", ".")).contains("this locale cannot encode its name", "no stale session directories");
    }

    @Test
    void aWorkingDirectoryThatTheLocaleCannotSpellIsNotAnEmptyStore() throws Exception {
        assertThat(dryRun("C", ACCENTED)).hasLineCount(1).contains("LC_ALL=C.UTF-8");
    }

    private String dryRun(String locale, String workingDirectory) throws Exception {
        String script = "mkdir " + ACCENTED + " && cd " + workingDirectory
                + " && exec \"$0\" -XX:TieredStopAtLevel=1 \"$1\" zot prune --dry-run --root sessions";
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script, java, Main.class.getName());
        builder.environment().put("LC_ALL", locale);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process =
                builder.directory(home.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }
}
