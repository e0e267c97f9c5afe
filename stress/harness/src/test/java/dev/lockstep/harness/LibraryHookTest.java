package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A warm JVM puts off the shutdown hook that a library adds once, which must not hide what the hook does. */
@Tag("stress")
@ExtendWith(NeedsPtrace.class)
class LibraryHookTest {
    @TempDir
    private Path folder;

    private static void call(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    /** The jar lies as in Maven's repository, which makes it a library. */
    private URLClassLoader libraryWhoseHookDoes(String statement) throws Exception {
        Path source = Files.writeString(folder.resolve("Tidy.java"), """
                import dev.lockstep.harness.*;
                import java.nio.file.*;
                import java.util.*;
                public record Tidy() implements Procedure {
                    static final List<Path> MADE = new ArrayList<>();
                    static { Runtime.getRuntime().addShutdownHook(new Thread(() -> MADE.forEach(Tidy::tidy))); }
                    static void tidy(Path file) { try { %s } catch (Exception gone) {} }
                    public void runWithoutResult(Context context) throws Exception {
                        MADE.add(Files.createFile(context.root().resolve("data")));
                    }
                }
                """.formatted(statement));
        Path jar = Files.createDirectories(folder.resolve("tidy/1")).resolve("tidy-1.jar");
        call("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        call("jar", "cf", jar.toString(), "-C", folder.toString(), "Tidy.class");
        return new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
    }

    private static Exploration using(URLClassLoader library) throws ReflectiveOperationException {
        return Exploration.named("hook")
                .progress(line -> {})
                .actor("a", (Procedure)
                        library.loadClass("Tidy").getConstructor().newInstance())
                .atEnd(
                        "it is kept",
                        state -> assertThat(state.root().resolve("data")).exists());
    }

    @Test
    void oneThatUsesTheRootIsAGapThatColdJvmsClose() throws Exception {
        try (URLClassLoader library = libraryWhoseHookDoes("Files.delete(file);")) {
            assertThat(using(library).run().gaps())
                    .as("the gaps of a library's hook")
                    .anyMatch(gap -> gap.contains("shutdown hook uses the root"));
            assertThat(using(library).cold().run().toString()).startsWith("Violated: it is kept");
        }
    }

    @Test
    void anyOtherIsABound() throws Exception {
        try (URLClassLoader library = libraryWhoseHookDoes("")) {
            assertThat(assertPasses(using(library)).bound()).contains("shutdown hooks run after one schedule only");
        }
    }
}
