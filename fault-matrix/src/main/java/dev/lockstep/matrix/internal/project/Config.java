package dev.lockstep.matrix.internal.project;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Toml;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A fault-matrix.toml. Every path is absolute, and {@code root} is the directory that holds the file. */
public record Config(Path file, Path root, Path mutations, List<String> order, Duration timeout, Mode mode) {
    /** How the project is built and tested. */
    public sealed interface Mode {}

    public record CommandMode(String build, String test, List<Path> exclude) implements Mode {}

    public record JavaMode(
            String build,
            List<Path> sources,
            List<Path> testSources,
            List<Path> resources,
            List<Path> classes,
            List<Path> classpath,
            List<Path> classpathFiles,
            Path directory,
            List<String> javacArgs,
            List<String> jvmArgs)
            implements Mode {}

    public static Config read(Path file) throws IOException {
        JsonNode document = Toml.read(file);
        Path root = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        var top = new Table(file, root, "", document);
        top.allow("mutations", "order", "timeout", "java", "command");
        if (document.has("java") == document.has("command")) {
            throw new BadInputException(file + ": needs either a [java] or a [command] section");
        }
        return new Config(
                root.resolve(file.getFileName()),
                root,
                top.path("mutations", "mutations"),
                top.texts("order"),
                top.seconds("timeout", 120),
                document.has("java") ? java(top.table("java")) : command(top.table("command")));
    }

    private static Mode java(Table table) {
        table.allow(
                "build",
                "sources",
                "test-sources",
                "resources",
                "classes",
                "classpath",
                "classpath-file",
                "directory",
                "javac-args",
                "jvm-args");
        return new JavaMode(
                table.text("build", ""),
                table.paths("sources", "src/main/java"),
                table.paths("test-sources", "src/test/java"),
                table.paths("resources", "src/main/resources"),
                table.paths("classes"),
                table.paths("classpath"),
                table.paths("classpath-file"),
                table.path("directory", "."),
                table.texts("javac-args"),
                table.texts("jvm-args"));
    }

    private static Mode command(Table table) {
        table.allow("build", "test", "exclude");
        String test = table.text("test", "");
        if (test.isBlank()) {
            throw table.bad("test", "is missing; give the command that runs {test}");
        }
        return new CommandMode(table.text("build", ""), test, table.paths("exclude"));
    }
}
