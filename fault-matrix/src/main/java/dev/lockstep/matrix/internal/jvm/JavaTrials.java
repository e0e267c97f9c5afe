package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.matrix.internal.copy.Original;
import dev.lockstep.matrix.internal.copy.ProjectCopy;
import dev.lockstep.matrix.internal.output.SourceQuotes;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.project.FileTree;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.trial.Isolation;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.ReadWatch;
import dev.lockstep.matrix.internal.trial.Shell;
import dev.lockstep.matrix.internal.trial.Trial;
import dev.lockstep.matrix.internal.trial.Trials;
import dev.lockstep.matrix.internal.trial.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Trials of a Java module. Each borrows a job: a warm compiler, and a warm JVM in a copy of the project. */
public final class JavaTrials implements Trials {
    private static final Duration BUILD_LIMIT = Duration.ofMinutes(30);

    private record Job(Javac javac, ProjectCopy copy, Runner runner) {}

    private final Config config;
    private final Config.JavaModule module;
    private final Workspace workspace;
    private final Layout layout;
    private final List<Path> runtime;
    private final List<Path> processors;
    private final Original original;
    private final Compilation compilation;
    private final Queue<Job> idle = new ConcurrentLinkedQueue<>();

    /** With {@code hosted}, the project's class path includes that of this JVM. */
    public JavaTrials(Config config, Config.JavaModule module, Workspace workspace, boolean hosted)
            throws IOException, InterruptedException {
        this.config = config;
        this.module = module;
        this.workspace = workspace;
        List<Path> inherited = Layout.split(hosted ? System.getProperty("java.class.path") : "");
        layout = Layout.of(
                config, module, inherited.stream().map(Path::toAbsolutePath).toList());
        var tools = new BuildTools(layout.libraries(), hosted, new Shell(workspace, config.root(), BUILD_LIMIT));
        runtime = Stream.concat(layout.libraries().stream(), tools.restOfJunit().stream())
                .toList();
        processors = tools.processors(module);
        Path root = module.directory().startsWith(config.root())
                ? config.root()
                : module.directory().toRealPath();
        original = Original.of(root, config, module.copying(), workspace.root());
        compilation = new Compilation(config.root(), module, layout, processors, workspace);
    }

    /** Runs the project's own build, and returns its output if it fails. */
    public static Optional<String> build(Config config, String command, Workspace workspace)
            throws IOException, InterruptedException {
        Outcome outcome = new Shell(workspace, config.root(), BUILD_LIMIT).run(command, "");
        return outcome.kind() == Outcome.Kind.PASSED ? Optional.empty() : Optional.of(outcome.text());
    }

    @Override
    public List<Isolation> isolations() {
        return List.of(Isolation.values());
    }

    @Override
    public Trial prepare(String test, List<FileEdit> edits) throws IOException {
        Job job = idle.poll();
        if (job == null) {
            var copy = new ProjectCopy(original, workspace.newDirectory());
            Path directory = Files.createDirectories(copy.of(module.directory().toRealPath()));
            job = new Job(
                    new Javac(config.root(), module.javacArgs(), processors),
                    copy,
                    new Runner(workspace, module, runtime, directory));
        }
        job.runner().warmUp();
        return new JavaTrial(job, test, compilation.of(job.javac(), edits));
    }

    private static Outcome withoutQuotes(Outcome outcome) {
        return outcome.withEvidence(SourceQuotes.removeFromTracebacks(outcome.text()));
    }

    private final class JavaTrial implements Trial {
        private final Job job;
        private final String test;
        private final Compilation.Pair classes;
        private final boolean leftOver;

        JavaTrial(Job job, String test, Compilation.Pair classes) throws IOException {
            this.job = job;
            this.test = test;
            this.classes = classes;
            leftOver = layout.isLeftOver(test.replaceFirst("#.*", ""), module.testSources(), config.root());
        }

        @Override
        public Outcome patched(Isolation isolation) throws IOException, InterruptedException {
            var watch = new ReadWatch(FileTree.under(classes.patched().directory()));
            return watch.annotate(run(classes.patched(), isolation));
        }

        @Override
        public Outcome control(Isolation isolation) throws IOException, InterruptedException {
            return run(classes.control(), isolation);
        }

        private Outcome run(Compilation.Classes own, Isolation isolation) throws IOException, InterruptedException {
            if (own.errors().isPresent()) {
                return new Outcome(Outcome.Kind.UNCOMPILABLE, own.errors().get());
            }
            if (leftOver) {
                return new Outcome(Outcome.Kind.MISSING, "Its source is gone, and only an old class file is left");
            }
            boolean inPlace = isolation == Isolation.IN_PLACE;
            List<Path> classPath = new ArrayList<>(List.of(own.directory(), compilation.unpatched()));
            // Tests write beside their resources too.
            layout.classes()
                    .forEach(built -> classPath.add(inPlace ? built : job.copy().ifCopied(built)));
            if (isolation == Isolation.SHARED) {
                job.copy().reset();
                return withoutQuotes(job.runner().run(test, classPath, config.timeout()));
            }
            job.runner().stop();
            job.copy().reset();
            Runner fresh = inPlace ? new Runner(workspace, module, runtime, module.directory()) : job.runner();
            try {
                return withoutQuotes(fresh.run(test, classPath, config.timeout()));
            } finally {
                fresh.stop();
            }
        }

        @Override
        public void close() {
            idle.add(job);
        }
    }

    @Override
    public void close() {
        idle.forEach(job -> job.javac().close());
    }
}
