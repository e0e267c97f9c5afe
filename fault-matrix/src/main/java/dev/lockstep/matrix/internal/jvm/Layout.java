package dev.lockstep.matrix.internal.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.internal.TextFiles;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a Java project's classes are: {@code classes} are loaded afresh for each trial, {@code libraries} once. */
record Layout(List<Path> classes, List<Path> libraries) {
    /** {@code inherited} is the class path of the test JVM that hosts the matrix, or empty for the command. */
    static Layout of(Config config, Config.JavaModule module, List<Path> inherited) throws IOException {
        List<Path> libraries = new ArrayList<>(module.classpath());
        for (Path file : module.classpathFiles()) {
            if (Files.exists(file)) {
                split(TextFiles.typed(file)).stream()
                        .map(config.root()::resolve)
                        .forEach(libraries::add);
            } else if (inherited.isEmpty()) {
                throw new BadInputException(file + " does not exist; build the project first");
            }
        }
        libraries.addAll(inherited);
        List<Path> classes = module.classes();
        if (classes.isEmpty()) {
            classes = inherited.isEmpty()
                    ? List.of(
                            config.root().resolve("target/test-classes"),
                            config.root().resolve("target/classes"))
                    : inherited.stream().filter(Files::isDirectory).toList();
        }
        libraries.removeAll(classes);
        return new Layout(classes.stream().filter(Files::exists).toList(), libraries);
    }

    static List<Path> split(String classPath) {
        return Stream.of(classPath.split(File.pathSeparator + "|\n", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    }

    static String join(List<Path> classPath) {
        return classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    static List<Path> sourcesUnder(List<Path> roots) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path root : roots) {
            if (!Files.isDirectory(root)) {
                throw new BadInputException(root + " is not a directory; set sources and test-sources under [java]");
            }
            try (Stream<Path> files = Files.walk(root)) {
                files.filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                        .forEach(sources::add);
            }
        }
        return sources;
    }

    /** Whether a build left this class behind, and no source in the project declares it any more. */
    boolean isLeftOver(String className, List<Path> testSources, Path project) throws IOException {
        String outer = className.replaceFirst("\\$.*", "").replace('.', '/');
        if (testSources.stream().anyMatch(root -> new File(root.toFile(), outer + ".java").exists())
                || classes.stream()
                        .noneMatch(built ->
                                built.startsWith(project) && new File(built.toFile(), outer + ".class").exists())) {
            return false;
        }
        Pattern declaration =
                Pattern.compile("class\\s+" + Pattern.quote(outer.substring(outer.lastIndexOf('/') + 1)) + "\\b");
        for (Path file : FileTree.under(project)) {
            if (file.toString().matches("(?s).*\\.(java|kt|groovy|scala)")
                    && Files.isRegularFile(file)
                    && declaration.matcher(Files.readString(file, ISO_8859_1)).find()) {
                return false;
            }
        }
        return true;
    }

    /** Whether every source under these roots has a class file that is no older. */
    boolean isBuiltFrom(List<Path> roots) throws IOException {
        for (Path root : roots) {
            for (Path source : sourcesUnder(List.of(root))) {
                String name = root.relativize(source).toString().replaceFirst("\\.java$", ".class");
                long built = classes.stream()
                        .map(directory -> directory.resolve(name).toFile())
                        .filter(File::exists)
                        .findFirst()
                        .map(File::lastModified)
                        .orElse(0L);
                if (built < source.toFile().lastModified() && !source.endsWith("package-info.java")) {
                    return false;
                }
            }
        }
        return true;
    }
}
