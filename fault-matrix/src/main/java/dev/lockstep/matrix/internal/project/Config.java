package dev.lockstep.matrix.internal.project;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.Toml;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A fault-matrix.toml. Every path is absolute, and {@code root} is the directory that holds the file. */
public record Config(
        Path file,
        Path root,
        Path mutations,
        List<String> order,
        Duration timeout,
        boolean independent,
        Mode mode,
        Proposing proposing) {
    /** The {@code [propose]} section. Tests are given by the beginnings of their names, and none stands for all. */
    public record Proposing(List<String> tests, List<String> skipTests, List<Accepted> accepted) {
        public boolean runs(String test) {
            return (tests.isEmpty() || tests.stream().anyMatch(test::startsWith))
                    && skipTests.stream().noneMatch(test::startsWith);
        }
    }

    /** A mutant that may survive, by its name in its file. */
    public record Accepted(Path file, String mutant, String reason) {}

    /** How the project is built and tested. */
    public sealed interface Mode {}

    /** {@code junitXml} is a glob, or empty. */
    public record CommandMode(String build, String test, String junitXml, Copying copying) implements Mode {}

    public record JavaMode(List<JavaModule> modules) implements Mode {
        /** The first module that holds the file, or else the first of all, which will say that it does not. */
        public JavaModule moduleOf(Path file) {
            return modules.stream()
                    .filter(module -> module.holds(file))
                    .findFirst()
                    .orElse(modules.get(0));
        }
    }

    /** One {@code [java]} or {@code [[java]]} section. */
    public record JavaModule(
            String build,
            List<Path> sources,
            List<Path> testSources,
            List<Path> resources,
            List<Path> classes,
            List<Path> classpath,
            List<Path> classpathFiles,
            List<Path> processorPath,
            Path directory,
            List<String> javacArgs,
            List<String> jvmArgs,
            boolean endProcesses,
            Copying copying) {
        /** Whether a row may patch the file. */
        public boolean holds(Path file) {
            return Stream.concat(sources.stream(), resources.stream()).anyMatch(file::startsWith);
        }
    }

    /** What a copy of the project leaves out, and the links that may lead out of it. */
    public record Copying(List<Path> exclude, List<Path> keepLinks) {}

    public static Config read(Path file) throws IOException {
        JsonNode document = Toml.read(file);
        Path root = requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
        var top = new Table(file, root, "", document);
        top.allow("mutations", "order", "timeout", "independent", "java", "command", "propose");
        if (document.has("java") == document.has("command")) {
            throw new BadInputException(file + ": needs either a [java] or a [command] section");
        }
        return new Config(
                root.resolve(file.getFileName()),
                root,
                top.path("mutations", "mutations"),
                top.texts("order"),
                top.seconds("timeout", 120),
                top.flag("independent"),
                document.has("java")
                        ? new JavaMode(
                                top.tables("java").stream().map(Config::java).toList())
                        : command(top.table("command")),
                document.has("propose")
                        ? proposing(top.table("propose"))
                        : new Proposing(List.of(), List.of(), List.of()));
    }

    private static Proposing proposing(Table table) {
        table.allow("tests", "skip-tests", "accept");
        List<Accepted> accepted = new ArrayList<>();
        for (Table entry : table.node().has("accept") ? table.tables("accept") : List.<Table>of()) {
            entry.allow("file", "mutants", "reason");
            for (String key : List.of("file", "mutants", "reason")) {
                if (String.join("", entry.texts(key)).isBlank()) {
                    throw entry.bad(key, "is missing; an accepted survivor needs its file, its name and a reason");
                }
            }
            entry.texts("mutants")
                    .forEach(mutant -> accepted.add(new Accepted(
                            entry.path("file", ""),
                            mutant.strip(),
                            entry.text("reason", "").strip())));
        }
        return new Proposing(table.texts("tests"), table.texts("skip-tests"), accepted);
    }

    private static JavaModule java(Table table) {
        table.allow(
                "build",
                "sources",
                "test-sources",
                "resources",
                "classes",
                "classpath",
                "classpath-file",
                "processor-path",
                "directory",
                "javac-args",
                "jvm-args",
                "end-processes",
                "exclude",
                "keep-links");
        return new JavaModule(
                table.text("build", ""),
                table.paths("sources", "src/main/java"),
                table.paths("test-sources", "src/test/java"),
                table.paths("resources", "src/main/resources"),
                table.paths("classes"),
                table.paths("classpath"),
                table.paths("classpath-file"),
                table.paths("processor-path"),
                table.path("directory", "."),
                table.texts("javac-args"),
                table.texts("jvm-args"),
                table.flag("end-processes"),
                copying(table));
    }

    private static Mode command(Table table) {
        table.allow("build", "test", "junit-xml", "exclude", "keep-links");
        String test = table.text("test", "");
        if (test.isBlank()) {
            throw table.bad("test", "is missing; give the command that runs {test}");
        }
        String junitXml = table.text("junit-xml", "").replaceFirst("^\\./", "");
        if (junitXml.startsWith("/") || List.of(junitXml.split("/", -1)).contains("..")) {
            throw table.bad("junit-xml", "must lie inside the project, or rows would share it");
        }
        return new CommandMode(table.text("build", ""), test, junitXml, copying(table));
    }

    private static Copying copying(Table table) {
        return new Copying(table.paths("exclude"), table.paths("keep-links"));
    }
}
