package dev.lockstep.sessions.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.sessions.fixtures.JpFiles;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real command among real mounts, in a namespace that ends with it. */
@EnabledOnOs(OS.LINUX)
class MountNamespaceTest {
    @TempDir
    Path home;

    private StoreFiles files;

    private record Run(int exit, String output) {}

    @BeforeEach
    void needsTheRightToMount() throws Exception {
        Run probe = inANamespace("mount --bind . .");
        assumeTrue(probe.exit() == 0, "this user cannot mount in a namespace: " + probe.output());
        files = new StoreFiles(home.resolve("store"));
    }

    @Test
    void whatIsMountedInTheStoreKeepsItsFiles() throws Exception {
        Path precious = JpFiles.write(home.resolve("outside/precious"), "data");
        Path lock = JpFiles.write(home.resolve("locks/session.lock"), "");
        Files.setLastModifiedTime(lock.getParent(), FileTime.fromMillis(0));
        files.old("parent");
        files.old("unrelated");
        Files.createDirectory(files.old("old", "parent").resolve("work"));
        Files.createDirectory(files.root().resolve("bare"));

        Run run = inANamespace("mount --bind outside store/old/work && mount --bind locks store/bare"
                + " && sessions prune --root store --older-than 1d");

        assertThat(precious).hasContent("data");
        assertThat(lock).exists();
        assertThat(files.open().lineage("old")).hasSize(2);
        assertThat(files.names()).containsExactly("bare", "old", "parent");
        assertThat(run.output()).contains("old/work: a mount point");
        assertThat(run.exit()).isOne();
    }

    @Test
    void aMountedSessionDoesNotEvenGetALockFile() throws Exception {
        StoreFiles outside = new StoreFiles(home.resolve("outside"));
        Files.delete(outside.old("old").resolve("lease.lock"));
        Files.createDirectories(files.root().resolve("old"));
        var before = outside.contents();

        Run run = inANamespace("mount --bind outside/old store/old && sessions prune --root store --older-than 1d");

        assertThat(outside.contents()).isEqualTo(before);
        assertThat(run.output()).contains("store/old: a mount point");
    }

    @Test
    void locksWorkWithNoDevFd() throws Exception {
        files.old("old");

        Run run = inANamespace("mkdir dev && mount --bind dev /dev && sessions rename --root store old Renamed");

        assertThat(files.open().get("old").title()).as(run.output()).isEqualTo("Renamed");
    }

    private Run inANamespace(String script) throws IOException, InterruptedException {
        String sessions = "sessions() { \"$JAVA\" -XX:TieredStopAtLevel=1 " + Main.class.getName() + " \"$@\"; }; ";
        var builder = new ProcessBuilder("env", "unshare", "--map-root-user", "--mount", "sh", "-c", sessions + script);
        builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("XDG_CACHE_HOME", home.toString());
        Process process =
                builder.directory(home.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output);
    }
}
