package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Setting;
import dev.lockstep.harness.fixtures.Subject;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A mutant that did not reach the worker would be judged on the original code. */
class OverlayTest {
    private static void compileMutant(Path classes, String answer) throws IOException {
        Path source = Files.writeString(classes.resolve("Subject.java"), """
                package dev.lockstep.harness.fixtures;
                import dev.lockstep.harness.*;
                import java.io.Serializable;
                public record Subject() implements Program<Serializable> {
                    public Serializable run(Context context) { return new Answer("%s " + ProcessHandle.current().pid()); }
                    record Answer(String text) implements Serializable {
                        public String toString() { return text; }
                    }
                }
                """.formatted(answer));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                classes.toString(),
                                source.toString()))
                .isZero();
    }

    private static URLClassLoader childFirst(Path classes) throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, OverlayTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null
                        ? loaded
                        : name.contains("Subject") ? findClass(name) : super.loadClass(name, resolve);
            }
        };
    }

    private static String runOnce(Program<?> program) {
        try (Stage stage = Stage.open("overlay")) {
            return stage.actor("subject", program).finish().toString();
        }
    }

    @Test
    @Tag("stress")
    void eachMutantReachesTheSameWarmWorkerEvenFromTheSameDirectory(@TempDir Path classes) throws Exception {
        String original = runOnce(new Subject());

        for (String answer : List.of("first", "second")) {
            compileMutant(classes, answer);
            try (URLClassLoader loader = childFirst(classes);
                    var prepended = new Setting(
                            "java.class.path", classes + File.pathSeparator + System.getProperty("java.class.path"))) {
                Program<?> mutant = (Program<?>) loader.loadClass(Subject.class.getName())
                        .getConstructor()
                        .newInstance();

                assertThat(runOnce(mutant)).isEqualTo(original.replace("original", answer));
                assertThat(runOnce(context -> mutant.run(context))).isEqualTo(original.replace("original", answer));
            }
        }

        assertThat(runOnce(new Subject())).isEqualTo(original);
    }
}
