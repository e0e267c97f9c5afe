package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The project here is never built, so every run also shows that missing or old class files do no harm. */
@Tag("stress")
class JavaModeTest {
    private static final String SOURCE = "src/main/java/shop/Stock.java";

    private Project project;

    @BeforeEach
    void createProject(@TempDir Path directory) throws IOException {
        project = new Project(directory);
        project.write("classpath.txt", System.getProperty("java.class.path"));
        project.write("fault-matrix.toml", "[java]\nclasspath-file = 'classpath.txt'\n");
        project.write(SOURCE, """
                package shop;
                public class Stock {
                    public static final int LIMIT = 3;
                    public static boolean allows(int count) {
                        return count >= 0;
                    }
                }
                """);
        project.write("src/main/java/shop/Till.java", """
                package shop;
                public class Till {
                    static int limit() { return Stock.LIMIT; }
                    public static void main(String[] arguments) { System.exit(Stock.allows(-1) ? 1 : 0); }
                }
                """);
        project.write("src/test/java/shop/StockTest.java", """
                package shop;
                import static org.junit.jupiter.api.Assertions.*;
                import org.junit.jupiter.api.*;
                class StockTest {
                    @Test void refuses() { assertFalse(Stock.allows(-1), "negative\\n  stock"); }
                    @Test void limit() { assertEquals(3, Till.limit(), "the limit moved"); }
                    @Test void assumes() { Assumptions.assumeFalse(Stock.allows(-1), "negative stock"); }
                    @Test void aborts() { Assumptions.abort("not here"); }
                    void helper() {}
                    @org.junit.jupiter.params.ParameterizedTest
                    @org.junit.jupiter.params.provider.ValueSource(ints = {1, -1})
                    void each(int count, TestReporter reporter) {
                        reporter.publishEntry("modelled", "a stand-in");
                        if (Stock.allows(count) != count > 0) { throw new Error("outer", new Error("the cause")); }
                    }
                    @Test void forks() throws Exception {
                        assertEquals(0, new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
                                System.getProperty("java.class.path"), "shop.Till").start().waitFor(), "the fork saw it");
                    }
                    @net.jqwik.api.Property(seed = "1", tries = 20) void property(@net.jqwik.api.ForAll int count) {
                        assertEquals(count >= 0, Stock.allows(count), "negative stock");
                    }
                }
                """);
    }

    @Test
    void givesEachKindOfRowItsVerdictAndLeavesTheProjectAlone() throws IOException {
        unguarded("K1", "refuses", "negative stock");
        unguarded("K2", "each", "the cause");
        unguarded("K3", "forks", "the fork saw it");
        unguarded("K4", "property", "negative stock");
        project.row("K5", "shop.StockTest#limit", "the limit moved", SOURCE, "LIMIT = 3", "LIMIT = 4");
        unguarded("S1", "limit", "the limit moved");
        unguarded("S2", "assumes", "negative stock");
        project.row("U1", "shop.StockTest#refuses", "x", SOURCE, "count >= 0", "nothing");
        project.row("U2", "shop.StockTest#refuses", "allows", SOURCE, "boolean allows", "boolean permits");
        unguarded("W1", "refuses", "StockTest");
        project.row("W2", "shop.StockTest#refuses", "JVM", SOURCE, "return", "System.exit(0); return");
        unguarded("X1", "refuses", "negative stock");
        Map<Path, String> before = project.files();

        var run = project.matrix("run", "--jobs=1");

        assertThat(project.verdicts())
                .as(run.toString())
                .containsExactly(
                        "K1 killed",
                        "K2 killed",
                        "K3 killed",
                        "K4 killed",
                        "K5 killed",
                        "S1 survived",
                        "S2 survived",
                        "U1 uncompilable",
                        "U2 uncompilable",
                        "W1 wrong-reason",
                        "W2 wrong-reason",
                        "X1 killed");
        assertThat(run.exit()).isEqualTo(1);
        assertThat(project.results().get("U1").message()).startsWith(SOURCE + ":5: cannot find symbol");
        assertThat(project.read("target/reports/fault-matrix.md")).contains("killed (modelled: a stand-in)");
        assertThat(project.files()).isEqualTo(before);
    }

    @Test
    void aTestThatIsMissingOrSkippedStopsTheRun() throws IOException {
        unguarded("A", "misspelt", "x");
        unguarded("B", "helper", "x");
        unguarded("C", "aborts", "not here");

        var run = project.matrix("run", "--jobs=1");

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.out()).contains("#misspelt does not exist", "#helper does not exist", "#aborts is skipped");
    }

    @Test
    void aMutantThatHangsTimesOut() throws Exception {
        Config config = Config.read(project.root().resolve("fault-matrix.toml"));
        project.row(
                "T",
                "shop.StockTest#refuses",
                "x",
                SOURCE,
                "return",
                "while (count < 0) { java.util.concurrent.locks.LockSupport.park(); } return");
        Set<ProcessHandle> before = ProcessHandle.current().descendants().collect(Collectors.toSet());

        // No baseline runs, so a slow machine cannot fail this test.
        var hasty = new Config(
                config.file(),
                config.root(),
                config.mutations(),
                config.order(),
                Duration.ofSeconds(1),
                false,
                config.mode(),
                config.proposing());
        try (Judge judge = Judge.open(hasty, Judge.Classes.BUILT)) {
            assertThat(judge.judge(Rows.read(config, List.of()).get(0)).verdict())
                    .isEqualTo("timeout");
            assertThat(before).containsAll(ProcessHandle.current().descendants().toList());
        }
    }

    @Test
    void aFailingBuildStopsTheRun() throws IOException {
        project.edit("fault-matrix.toml", "[java]", "[java]\nbuild = 'echo no compiler; false'");
        unguarded("A", "refuses", "negative stock");

        assertThat(project.matrix("run").exit()).isEqualTo(3);
        assertThat(project.read("target/reports/fault-matrix.md")).contains("no compiler", "not-run");
    }

    @Test
    void theTestFactoryGivesEachRowATestOnThisJvmsClassPath() throws Throwable {
        project.write("fault-matrix.toml", "[java]\n");
        unguarded("A", "refuses", "negative stock");
        unguarded("B", "limit", "the limit moved");
        var properties = (Properties) System.getProperties().clone();
        System.clearProperty("lockstep.reports");
        System.clearProperty("lockstep.shard");

        try (Stream<DynamicTest> stream = FaultMatrix.tests(project.root().resolve("fault-matrix.toml"))) {
            List<DynamicTest> tests = stream.toList();
            assertThat(tests).extracting(DynamicTest::getDisplayName).containsExactly("A: Edit A", "B: Edit B");
            tests.get(0).getExecutable().execute();
            assertThatThrownBy(tests.get(1).getExecutable()::execute).hasMessageContaining("B survived");
        } finally {
            System.setProperties(properties);
        }

        assertThat(project.verdicts()).containsExactly("A killed", "B survived");
    }

    private void unguarded(String id, String test, String failsWith) throws IOException {
        project.row(id, "shop.StockTest#" + test, failsWith, SOURCE, "count >= 0", "true");
    }
}
