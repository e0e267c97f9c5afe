package dev.lockstep.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Finding;
import dev.lockstep.harness.Lockstep;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Role;
import dev.lockstep.harness.Shell;
import dev.lockstep.harness.State;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The packaged {@code sessions prune} against {@code sessions exec --fork}, as black boxes under the native driver. */
@Tag("stress")
@ExtendWith(Lockstep.class)
class PackagedCommandsTest {
    private static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();
    private static final Path JAR = CHECKOUT.resolve("impl/target/sessions.jar");

    @TempDir
    Path scratch;

    @BeforeEach
    void needsTheDeepRunAndPtrace() {
        assumeTrue(Exploration.isDeep(), "runs with -Dlockstep.depth=deep");
        assumeTrue(Shell.obstacle().isEmpty(), () -> Shell.obstacle().orElseThrow());
        assertThat(JAR).as("the jar, which mvn verify builds").exists();
    }

    @Test
    void noOrderOrphansTheFork() throws IOException {
        race("packaged prune against exec --fork", JAR.toString()).verify();
    }

    @Test
    void findsTheOrphanWhenPruneDoesNotLookForLateChildren() throws Exception {
        Exploration mutant =
                race("packaged prune with A1", mutant("A1") + ":" + JAR).withoutReport();

        Finding finding = mutant.run().finding().orElseThrow();

        assertThat(finding.message()).contains("a fork whose parent is gone");
        assertThat(mutant.replay(finding.schedule()).finding().orElseThrow().message())
                .contains("a fork whose parent is gone");
    }

    /** Each schedule starts two JVMs. {@link PairExplorationTest} covers this pair with no bound. */
    private Exploration race(String name, String classPath) throws IOException {
        return Exploration.named(name)
                .preemptions(1)
                .setup(root -> new StoreFiles(root).old("old"))
                .actor("prune", sessions(classPath, "prune --older-than 30d"))
                .actor("fork", sessions(classPath, "exec --fork old hello"))
                .atEnd("either prune or the fork wins", PackagedCommandsTest::oneOfThemWon);
    }

    private static void oneOfThemWon(State state) throws IOException {
        var prune = (Outcome.Exited) state.outcome("prune");
        var fork = (Outcome.Exited) state.outcome("fork");
        List<String> left = new StoreFiles(state.root()).names();
        assertThat(prune.code()).as("prune's exit code, after %s", prune).isZero();
        if (fork.code() != 0) {
            assertThat(fork.stderr())
                    .as("why the fork was refused")
                    .containsAnyOf("try again", "was removed", "not found");
            assertThat(left).as("what a refused fork left").isEmpty();
            return;
        }
        assertThat(state.root().resolve("old/metadata.json"))
                .as("a fork whose parent is gone")
                .exists();
        assertThat(left).hasSize(2);
        Path forked = state.root().resolve(left.get(1));
        assertThat(new ObjectMapper()
                        .readTree(forked.resolve("metadata.json").toFile())
                        .path("parentSessionId")
                        .asText())
                .isEqualTo("old");
        assertThat(forked.resolve("events.jsonl")).content().contains("old 1", "old 2", "hello");
    }

    private Role<Outcome.Exited> sessions(String classPath, String arguments) throws IOException {
        try (var jar = new JarFile(JAR.toFile())) {
            return Shell.command(String.join(
                    " ",
                    "HOME=\"$LOCKSTEP_OUT\" XDG_CONFIG_HOME=\"$LOCKSTEP_OUT\" exec",
                    quoted(Path.of(System.getProperty("java.home"), "bin", "java")),
                    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED",
                    // JNA unpacks its library there, and a folder that two actors share is a gap.
                    "-Djna.tmpdir=" + quoted(Files.createTempDirectory(scratch, "jna")),
                    "-cp " + quoted(classPath),
                    jar.getManifest().getMainAttributes().getValue(Attributes.Name.MAIN_CLASS),
                    arguments,
                    "--root \"$LOCKSTEP_ROOT\""));
        }
    }

    /** Applies a row's patch to a copy of the files that it names, and returns their classes. */
    private Path mutant(String row) throws IOException, InterruptedException {
        Path patch = CHECKOUT.resolve("fault-matrix/mutations/" + row + ".patch");
        Path copy = Files.createDirectory(scratch.resolve("source"));
        Path classes = scratch.resolve("classes");
        var javac = new ArrayList<>(List.of("-proc:none", "-cp", JAR.toString(), "-d", classes.toString()));
        try (Stream<String> lines = Files.lines(patch)) {
            for (String line : lines.filter(text -> text.startsWith("+++ b/")).toList()) {
                String file = line.substring("+++ b/".length());
                Files.createDirectories(copy.resolve(file).getParent());
                javac.add(Files.copy(CHECKOUT.resolve(file), copy.resolve(file)).toString());
            }
        }
        var git = new ProcessBuilder("git", "apply", patch.toString())
                .directory(copy.toFile())
                .redirectErrorStream(true);
        git.environment().keySet().retainAll(List.of("PATH"));
        git.environment().put("GIT_CONFIG_NOSYSTEM", "1");
        git.environment().put("GIT_CEILING_DIRECTORIES", scratch.toRealPath().toString());
        Process applying = git.start();
        String said = new String(applying.getInputStream().readAllBytes());
        assertThat(applying.waitFor()).as("git apply: %s", said).isZero();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac.toArray(String[]::new)))
                .as("javac's exit code")
                .isZero();
        return classes;
    }

    private static String quoted(Object word) {
        return "'" + word.toString().replace("'", "'\\''") + "'";
    }
}
