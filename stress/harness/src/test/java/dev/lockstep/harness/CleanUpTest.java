package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("stress")
class CleanUpTest {
    /** A search that would never end. It prints its worker's process id once it is under way. */
    public static void main(String[] arguments) {
        Exploration.named("endless")
                .withoutReport()
                .actor("maker", context -> {
                    Files.createDirectories(context.root().resolve("a/b/c"));
                    return ProcessHandle.current().pid();
                })
                .atEnd("announce", new Invariant() {
                    private boolean announced;

                    @Override
                    public void check(State state) {
                        if (!announced) {
                            System.out.println(state.result("maker", Long.class));
                        }
                        announced = true;
                    }
                })
                .random(1)
                .timeBudget(Duration.ofMinutes(2))
                .run();
    }

    /** SIGTERM stands for Ctrl-C, which a JVM started in the background ignores. Both run the shutdown hooks. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noWorkerOutlivesTheHarnessAndASignalLeavesNoDirectory(boolean sigkill, @TempDir Path scratch)
            throws Exception {
        Process harness = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Dlockstep.tmpdir=" + scratch,
                        "-cp",
                        System.getProperty("java.class.path"),
                        CleanUpTest.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            ProcessHandle worker = ProcessHandle.of(
                            Long.parseLong(harness.inputReader().readLine()))
                    .orElseThrow();
            assertThat(scratch).isNotEmptyDirectory();

            assertThat(
                            sigkill
                                    ? harness.toHandle().destroyForcibly()
                                    : harness.toHandle().destroy())
                    .isTrue();

            harness.waitFor();
            worker.onExit().get(1, TimeUnit.MINUTES);
            if (!sigkill) {
                assertThat(scratch).isEmptyDirectory();
            }
        } finally {
            harness.destroyForcibly();
        }
    }
}
