package dev.lockstep.matrix.internal.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.FileTree;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Shell;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the jars that Maven and Gradle use on a project and leave off its class path. */
final class BuildTools {
    /** The launcher in the command's jar. A launcher works only with engines of its own minor version. */
    static final String BUNDLED_PLATFORM = "6.1.";

    private static final String PLATFORM = "org.junit.platform";

    /** {@code marker} is a class that the jar holds. */
    private record Artifact(String group, String name, String marker) {}

    private static final Artifact LAUNCHER =
            new Artifact(PLATFORM, "junit-platform-launcher", PLATFORM + ".launcher.Launcher");
    private static final Artifact ENGINE =
            new Artifact(PLATFORM, "junit-platform-engine", PLATFORM + ".engine.TestEngine");
    private static final Artifact JUPITER =
            new Artifact("org.junit.jupiter", "junit-jupiter-engine", "org.junit.jupiter.engine.JupiterTestEngine");
    private static final Artifact LOMBOK = new Artifact("org.projectlombok", "lombok", "lombok.Lombok");

    private final List<Path> libraries;
    private final boolean hosted;
    private final Shell shell;

    BuildTools(List<Path> libraries, boolean hosted, Shell shell) {
        this.libraries = libraries;
        this.hosted = hosted;
        this.shell = shell;
    }

    /** What the project's own version of JUnit still needs to run a test. */
    List<Path> restOfJunit() throws IOException, InterruptedException {
        List<Path> jars = new ArrayList<>();
        Optional<String> platform = version(ENGINE.name()).or(() -> version("junit-platform-commons"));
        Optional<String> jupiter = version("junit-jupiter-api");
        for (Artifact artifact : List.of(LAUNCHER, ENGINE, JUPITER)) {
            Optional<String> version = artifact.equals(JUPITER) ? jupiter : platform;
            if (library(artifact.name()).isEmpty()) {
                Optional<Path> loaded = loaded(artifact.marker());
                if (loaded.isPresent()
                        && (hosted || version.orElse(BUNDLED_PLATFORM).startsWith(BUNDLED_PLATFORM))) {
                    jars.add(loaded.get());
                } else if (version.isPresent()) {
                    Optional<Path> cached = cached(artifact, Pattern.quote(version.get()));
                    jars.add(cached.isPresent() ? cached.get() : fetch(artifact, version.get()));
                }
            }
        }
        return jars;
    }

    /** What other processors generate is among the build's classes, but nothing compiles without Lombok. */
    List<Path> processors(Config.JavaModule module) throws IOException {
        if (!module.processorPath().isEmpty() || Javac.choosesProcessors(module.javacArgs())) {
            return module.processorPath();
        }
        Optional<Path> lombok = library(LOMBOK.name());
        if (lombok.isEmpty() && (importsLombok(module.sources()) || importsLombok(module.testSources()))) {
            lombok = cached(LOMBOK, "[\\d.]+");
        }
        return lombok.stream().toList();
    }

    private static boolean importsLombok(List<Path> roots) throws IOException {
        for (Path source : Layout.sourcesUnder(roots)) {
            if (Files.readString(source, ISO_8859_1).contains("import lombok.")) {
                return true;
            }
        }
        return false;
    }

    private Optional<Path> library(String name) {
        return libraries.stream()
                .filter(jar -> fileName(jar).matches(name + "(-\\d.*)?\\.jar"))
                .findFirst();
    }

    private Optional<String> version(String name) {
        return library(name)
                .map(jar -> fileName(jar).replaceFirst(name + "-?(.*)\\.jar", "$1"))
                .filter(version -> version.matches("\\d[\\w.-]*"));
    }

    static Optional<Path> loaded(String className) {
        try {
            CodeSource source = Class.forName(className, false, BuildTools.class.getClassLoader())
                    .getProtectionDomain()
                    .getCodeSource();
            return Optional.of(Path.of(URI.create(source.getLocation().toString())));
        } catch (ClassNotFoundException | NoClassDefFoundError absent) {
            return Optional.empty();
        }
    }

    /** The newest fitting jar in the Maven repository or the Gradle cache that the project's JUnit came from. */
    private Optional<Path> cached(Artifact artifact, String version) throws IOException {
        List<Path> jars = new ArrayList<>();
        for (Path above = library("junit-platform-commons").orElse(null); above != null; above = above.getParent()) {
            for (String group : List.of(artifact.group().replace('.', '/'), artifact.group())) {
                jars.addAll(FileTree.under(above.resolve(group).resolve(artifact.name())));
            }
        }
        return jars.stream()
                .filter(jar -> fileName(jar).matches(artifact.name() + "-" + version + "\\.jar"))
                .max(Comparator.comparing(BuildTools::fileName, Rows.NATURAL_ORDER));
    }

    /** Asks the project's Maven, as Surefire would on its first run. */
    private Path fetch(Artifact artifact, String version) throws IOException, InterruptedException {
        String coordinates = artifact.group() + ":" + artifact.name() + ":" + version;
        Path folder = shell.workspace().newDirectory();
        String maven = Files.isExecutable(shell.directory().resolve("mvnw")) ? "./mvnw" : "mvn";
        Outcome outcome = shell.run(
                maven + " -B -q -N dependency:copy -Dartifact=" + coordinates + " -DoutputDirectory={test}",
                folder.toString());
        Path jar = folder.resolve(artifact.name() + "-" + version + ".jar");
        if (!Files.exists(jar)) {
            throw new BadInputException("the tests need " + coordinates
                    + ", which is not on their class path, and Maven could not fetch it: "
                    + outcome.text().lines().findFirst().orElse(""));
        }
        return jar;
    }

    private static String fileName(Path file) {
        return String.valueOf(file.getFileName());
    }
}
