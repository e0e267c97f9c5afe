package dev.lockstep.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.matrix.internal.project.FileTree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

/** A project on JUnit 5 and Lombok whose class path has only JUnit's API, with the rest in its build tool's cache. */
@Tag("stress")
class BuildToolsTest {
    private static final String SOURCE = "src/main/java/Till.java";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theProjectsOwnJunitAndLombokAreUsed(boolean gradle, @TempDir Path directory) throws Exception {
        var project = new Project(directory.resolve("shop"));
        List<String> classPath = new ArrayList<>(List.of(Path.of(TestAbortedException.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString()));
        for (Path jar : FileTree.under(Path.of("target/test-jars"))) {
            String[] name = jar.getFileName().toString().replace(".jar", "").split("-(?=\\d)");
            String group = name[0].equals("lombok") ? "org.projectlombok" : "org.junit." + name[0].split("-")[1];
            Path folder = gradle
                    ? Path.of(directory.toString(), group, name[0], name[1], "hash")
                    : Path.of(directory.toString(), group.replace('.', '/'), name[0], name[1]);
            Path cached = Files.copy(jar, Files.createDirectories(folder).resolve(jar.getFileName()));
            // Gradle keeps what is only for compiling off the tests' class path.
            if (name[0].matches(".*-(api|commons)") || (name[0].equals("lombok") && !gradle)) {
                classPath.add(cached.toString());
            }
        }
        project.write("classpath.txt", String.join("\n", classPath));
        project.write("fault-matrix.toml", "[java]\nclasspath-file = 'classpath.txt'\n");
        project.write(SOURCE, """
                import lombok.Getter;
                class Till {
                    @Getter private int limit = 3;
                }
                """);
        project.write("src/test/java/TillTest.java", """
                import org.junit.jupiter.api.*;
                class TillTest {
                    @Test void limit() {
                        Assertions.assertEquals(3, new Till().getLimit(), "JUnit " + Test.class.getPackage().getImplementationVersion());
                    }
                }
                """);
        project.row("A", "TillTest#limit", "JUnit 5.10.2", SOURCE, "3", "4");
        project.row("B", "TillTest#limit", "getLimit", SOURCE, "@Getter", "");

        var run = project.matrix("run", "--jobs=1");

        assertThat(project.verdicts()).as(run.toString()).containsExactly("A killed", "B uncompilable");
    }
}
