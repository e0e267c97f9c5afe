package dev.lockstep.matrix;

import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.project.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * The fault matrix as JUnit tests, for Maven, Gradle and IDEs.
 *
 * <pre>
 * &#64;TestFactory
 * Stream&lt;DynamicTest&gt; everyMutationIsKilled() {
 *     return FaultMatrix.tests(Path.of("fault-matrix.toml"));
 * }
 * </pre>
 */
public final class FaultMatrix {
    private FaultMatrix() {}

    /**
     * Gives each row a test that passes only if the row is killed. The rows' tests run in another JVM, on this one's
     * class path, and the {@code build} command of a {@code [java]} project is skipped.
     *
     * <p>Closing the stream, as JUnit does, ends that JVM and writes the reports. They go to the directory in the system
     * property {@code lockstep.reports}: by default {@code target/reports} beside the configuration, and nowhere if the
     * property is empty. The property {@code lockstep.shard}, as K/N, selects a share of the rows.
     *
     * @param config a {@code fault-matrix.toml}
     * @return a test for each row, in the order of the ids
     * @throws RuntimeException if the configuration or a row cannot be read, or there are no rows
     */
    public static Stream<DynamicTest> tests(Path config) {
        // propose runs every test of a project, and the rows say nothing about its mutants.
        if (Boolean.getBoolean(JavaTrials.PROPOSING)) {
            return Stream.empty();
        }
        try {
            return new RowTests(Config.read(config)).stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
