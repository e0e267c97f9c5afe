package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.internal.TextFiles;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Shell;
import dev.lockstep.matrix.internal.trial.Trials;
import dev.lockstep.matrix.internal.trial.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Trials of a Java project. Each thread borrows a job: a warm compiler and a warm JVM. */
public final class JavaTrials implements Trials {
    private static final Duration BUILD_LIMIT = Duration.ofMinutes(30);

    private record Job(Javac javac, Runner runner) {}

    private final Config config;
    private final Config.JavaMode mode;
    private final Workspace workspace;
    private final Layout layout;
    private final Queue<Job> idle = new ConcurrentLinkedQueue<>();
    private final List<Path> unpatched = new ArrayList<>();
    private Optional<String> unpatchedErrors = Optional.empty();

    /** With {@code hosted}, the project's class path includes that of this JVM. */
    public JavaTrials(Config config, Config.JavaMode mode, Workspace workspace, boolean hosted) throws IOException {
        this.config = config;
        this.mode = mode;
        this.workspace = workspace;
        List<Path> inherited = Layout.split(hosted ? System.getProperty("java.class.path") : "");
        this.layout = Layout.of(
                config, mode, inherited.stream().map(Path::toAbsolutePath).toList());
    }

    /** Runs the project's own build, if it names one, and returns its output if it fails. */
    public static Optional<String> build(Config config, Config.JavaMode mode, Workspace workspace)
            throws IOException, InterruptedException {
        if (mode.build().isBlank()) {
            return Optional.empty();
        }
        Outcome outcome = new Shell(workspace, config.root(), BUILD_LIMIT).run(mode.build(), "");
        return outcome.kind() == Outcome.Kind.PASSED ? Optional.empty() : Optional.of(outcome.text());
    }

    @Override
    public Outcome run(String test, List<FileEdit> edits) throws IOException, InterruptedException {
        Job job = idle.poll();
        if (job == null) {
            job = new Job(new Javac(config.root(), mode.javacArgs()), new Runner(workspace, mode, layout.libraries()));
        }
        Path mutant = workspace.newDirectory();
        try {
            job.runner().warmUp();
            Optional<String> errors = compileUnpatched(job.javac());
            if (errors.isEmpty()) {
                errors = compileMutant(job.javac(), edits, mutant);
            }
            if (errors.isPresent()) {
                return new Outcome(Outcome.Kind.UNCOMPILABLE, errors.get());
            }
            List<Path> classes = edits.isEmpty() ? unpatched : concat(List.of(mutant), unpatched);
            return job.runner().run(test, classes, config.timeout());
        } finally {
            idle.add(job);
        }
    }

    /**
     * Compiles today's sources once, so that a mutant differs from the baseline by its patch alone, whatever the build
     * left behind. The tests are compiled too when any class file is older than its source.
     */
    private synchronized Optional<String> compileUnpatched(Javac javac) throws IOException {
        if (unpatched.isEmpty()) {
            List<Path> allRoots = concat(mode.sources(), mode.testSources());
            Map<Path, String> sources = read(layout.isBuiltFrom(allRoots) ? mode.sources() : allRoots);
            Path output = workspace.newDirectory();
            unpatchedErrors = javac.compile(sources, concat(layout.classes(), layout.libraries()), output);
            unpatched.addAll(concat(List.of(output), layout.classes()));
        }
        return unpatchedErrors;
    }

    private Optional<String> compileMutant(Javac javac, List<FileEdit> edits, Path mutant) throws IOException {
        Map<Path, String> sources = new TreeMap<>();
        List<Predicate<String>> concerned = new ArrayList<>();
        for (FileEdit edit : edits) {
            Path file = config.root().resolve(edit.path());
            boolean isSource = edit.path().endsWith(".java");
            Optional<Path> root = (isSource ? mode.sources() : concat(mode.resources(), mode.sources()))
                    .stream().filter(file::startsWith).findFirst();
            String after = edit.after();
            if (root.isEmpty()) {
                return Optional.of(edit.path() + " is not under the sources or resources of [java]");
            } else if (after == null) {
                return Optional.of(edit.path() + ": a row cannot delete a file of a [java] project");
            } else if (isSource) {
                sources.put(file, after);
                Outline from = Outline.of(javac.parse(file, Objects.toString(edit.before(), "")));
                Outline to = Outline.of(javac.parse(file, after));
                if (!from.isSameAs(to)) {
                    concerned.add(from.concerned(to));
                }
            } else {
                Path resource = mutant.resolve(root.get().relativize(file));
                Files.createDirectories(resource.getParent());
                Files.writeString(resource, after);
            }
        }
        if (!concerned.isEmpty()) {
            read(concat(mode.sources(), mode.testSources())).forEach((file, text) -> {
                if (concerned.stream().anyMatch(change -> change.test(text))) {
                    sources.putIfAbsent(file, text);
                }
            });
        }
        return javac.compile(sources, concat(unpatched, layout.libraries()), mutant);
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

    @Override
    public void close() {
        workspace.close();
        idle.forEach(job -> job.javac().close());
    }
}
