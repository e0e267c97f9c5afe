package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.internal.TextFiles;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.FileTree;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.trial.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles a module once as it is, and for each edit the least that it takes. */
final class Compilation {
    /** What goes in front of the unpatched classes. */
    record Classes(Path directory, Optional<String> errors) {}

    /** The same files, with the edit and without it. */
    record Pair(Classes patched, Classes control) {}

    private final Path root;
    private final Config.JavaModule module;
    private final Layout layout;
    private final List<Path> libraries;
    private final boolean processed;
    private final Workspace workspace;
    private final Path unpatched;
    private final Set<Path> compiled = new HashSet<>();
    private @Nullable Classes whole;

    Compilation(Path root, Config.JavaModule module, Layout layout, List<Path> processors, Workspace workspace)
            throws IOException {
        this.root = root;
        this.module = module;
        this.layout = layout;
        this.workspace = workspace;
        libraries = concat(layout.classes(), concat(layout.libraries(), processors));
        processed = !processors.isEmpty() || Javac.choosesProcessors(module.javacArgs());
        unpatched = workspace.newDirectory();
    }

    Path unpatched() {
        return unpatched;
    }

    Analysis analyse(Javac javac) throws IOException {
        return javac.analyse(read(module.sources()), libraries, workspace.newDirectory());
    }

    Pair of(Javac javac, List<FileEdit> edits) throws IOException {
        Classes all = compileUnpatched(javac);
        if (all.errors().isPresent()) {
            return new Pair(all, all);
        }
        Path patched = workspace.newDirectory();
        Path control = workspace.newDirectory();
        Map<Path, String> sources = new TreeMap<>();
        List<Predicate<String>> concerned = new ArrayList<>();
        for (FileEdit edit : edits) {
            Path file = root.resolve(edit.path());
            boolean isSource = edit.path().endsWith(".java");
            Optional<Path> folder = (isSource ? module.sources() : concat(module.resources(), module.sources()))
                    .stream().filter(file::startsWith).findFirst();
            String after = edit.after();
            if (folder.isEmpty() || after == null) {
                String problem = folder.isEmpty()
                        ? " is not under the sources or resources of [java]"
                        : ": a row cannot delete a file of a [java] project";
                return new Pair(
                        new Classes(patched, Optional.of(edit.path() + problem)),
                        new Classes(control, Optional.empty()));
            } else if (isSource) {
                sources.put(file, after);
                Outline from = Outline.of(javac.parse(file, Objects.toString(edit.before(), "")), processed);
                Outline to = Outline.of(javac.parse(file, after), processed);
                if (!from.isSameAs(to)) {
                    concerned.add(from.concerned(to));
                }
            } else {
                // The build's own copy may be filtered, or old, so the control gets the raw file too.
                write(patched.resolve(folder.get().relativize(file)), after);
                write(control.resolve(folder.get().relativize(file)), edit.before());
            }
        }
        if (!concerned.isEmpty()) {
            read(concat(module.sources(), module.testSources())).forEach((file, text) -> {
                if (concerned.stream().anyMatch(change -> change.test(text))) {
                    sources.putIfAbsent(file, text);
                }
            });
        }
        return new Pair(compile(javac, sources, patched), control(javac, sources.keySet(), patched, control));
    }

    /**
     * Compiles today's sources once, so that a mutant differs from the baseline by its patch alone, whatever the build
     * left behind. The tests are compiled too when any class file is older than its source.
     */
    private synchronized Classes compileUnpatched(Javac javac) throws IOException {
        if (whole == null) {
            List<Path> allRoots = concat(module.sources(), module.testSources());
            Map<Path, String> sources = read(layout.isBuiltFrom(allRoots) ? module.sources() : allRoots);
            compiled.addAll(sources.keySet());
            whole = new Classes(unpatched, javac.compile(sources, libraries, unpatched));
        }
        return whole;
    }

    /** A test may fail because a class was compiled again, or lies somewhere else. Then it must fail here too. */
    private Classes control(Javac javac, Set<Path> files, Path patched, Path control) throws IOException {
        List<Path> existing = files.stream().filter(Files::exists).toList();
        if (!compiled.containsAll(existing)) {
            return compile(javac, existing.stream().collect(Collectors.toMap(file -> file, TextFiles::exact)), control);
        }
        for (Path file : FileTree.under(patched)) {
            Path name = patched.relativize(file);
            if (Files.exists(unpatched.resolve(name))) {
                Files.createDirectories(control.resolve(name).getParent());
                Files.copy(unpatched.resolve(name), control.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return new Classes(control, Optional.empty());
    }

    private Classes compile(Javac javac, Map<Path, String> sources, Path output) throws IOException {
        return new Classes(output, javac.compile(sources, concat(List.of(unpatched), libraries), output));
    }

    private static void write(Path file, @Nullable String text) throws IOException {
        if (text != null) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }

    private static Map<Path, String> read(List<Path> roots) throws IOException {
        Map<Path, String> sources = new TreeMap<>();
        for (Path file : Layout.sourcesUnder(roots)) {
            sources.put(file, TextFiles.exact(file));
        }
        return sources;
    }

    private static List<Path> concat(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
