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
    /** A system property that is true in the tests of {@link Setting#PROPOSING}. */
    public static final String PROPOSING = "lockstep.proposing";

    private static final Duration BUILD_LIMIT = Duration.ofMinutes(30);

    /** Where the tests run. */
    public enum Setting {
        PLAIN,
        /** The project's class path includes that of this JVM. */
        HOSTED,
        /** With an empty home directory, for mutants that nobody has read. */
        PROPOSING
    }

    private record Job(Javac javac, ProjectCopy copy, Runner runner) {}

    private final Config config;
    private final Config.JavaModule module;
    private final Workspace workspace;
    private final boolean proposing;
    private final Layout layout;
    private final List<Path> runtime;
    private final List<Path> processors;
    private final Original original;
    private final Compilation compilation;
    private final Queue<Job> idle = new ConcurrentLinkedQueue<>();

    public JavaTrials(Config config, Config.JavaModule module, Workspace workspace, Setting setting)
            throws IOException, InterruptedException {
        boolean hosted = setting == Setting.HOSTED;
        proposing = setting == Setting.PROPOSING;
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
        Build build = compile(edits);
        Trial trial = build.trial(test);
        return new Trial() {
            @Override
            public Outcome patched(Isolation isolation) throws IOException, InterruptedException {
                return new ReadWatch(FileTree.under(build.patched.directory())).annotate(trial.patched(isolation));
            }

            @Override
            public Outcome control(Isolation isolation) throws IOException, InterruptedException {
                return trial.control(isolation);
            }

            @Override
            public void close() {
                build.close();
            }
        };
    }

    /** Takes a job until the build is closed. */
    public Build compile(List<FileEdit> edits) throws IOException {
        Job job = idle.poll();
        if (job == null) {
            var copy = new ProjectCopy(original, workspace.newDirectory());
            Path directory = Files.createDirectories(copy.of(module.directory().toRealPath()));
            job = new Job(
                    new Javac(config.root(), module.javacArgs(), processors),
                    copy,
                    new Runner(workspace, module, runtime, directory, proposing));
        }
        job.runner().warmUp();
        return new Build(job, compilation.of(job.javac(), edits));
    }

    private static Outcome withoutQuotes(Outcome outcome) {
        return outcome.withEvidence(SourceQuotes.removeFromTracebacks(outcome.text()));
    }

    /** The module with some edits, compiled, for one thread. */
    public final class Build implements AutoCloseable {
        private final Job job;
        private final Compilation.Classes control;
        private Compilation.Classes patched;
        private boolean isRunningOn;

        private Build(Job job, Compilation.Pair classes) {
            this.job = job;
            control = classes.control();
            patched = classes.patched();
        }

        public Optional<String> errors() {
            return patched.errors();
        }

        /** The sources without the edits. */
        public Analysis analyse() throws IOException {
            return compilation.analyse(job.javac());
        }

        /** The types of a source text as javac prints them, which is the same for the same code. */
        public String declarations(String source) throws IOException {
            return job.javac()
                    .parse(config.root().resolve("Any.java"), source)
                    .getTypeDecls()
                    .toString();
        }

        /** Has the names of all tests as its text, one on each line. */
        public Outcome listTests() throws IOException, InterruptedException {
            return job.runner().run(Request.Kind.LIST, "", classPath(patched, false), BUILD_LIMIT);
        }

        /** Moves the edited classes, so that no JVM has loaded any, and returns their new directory. */
        public Path relocate() throws IOException {
            Path place =
                    Files.move(patched.directory(), workspace.newDirectory().resolve("classes"));
            patched = new Compilation.Classes(place, patched.errors());
            return place;
        }

        /** Runs a test after the one before it, with nothing put back. That is quick, and proves no kill. */
        public Outcome runNext(String test, Duration limit) throws IOException, InterruptedException {
            if (!isRunningOn) {
                job.copy().reset();
                isRunningOn = true;
            }
            return job.runner().run(Request.Kind.RUN_NEXT, test, classPath(patched, false), limit);
        }

        public Trial trial(String test) throws IOException {

            boolean leftOver = layout.isLeftOver(test.replaceFirst("#.*", ""), module.testSources(), config.root());
            return new Trial() {
                @Override
                public Outcome patched(Isolation isolation) throws IOException, InterruptedException {
                    return run(patched, test, leftOver, isolation);
                }

                @Override
                public Outcome control(Isolation isolation) throws IOException, InterruptedException {
                    return run(control, test, leftOver, isolation);
                }

                @Override
                public void close() {}
            };
        }

        private Outcome run(Compilation.Classes own, String test, boolean leftOver, Isolation isolation)
                throws IOException, InterruptedException {
            if (own.errors().isPresent()) {
                return new Outcome(Outcome.Kind.UNCOMPILABLE, own.errors().get());
            }
            if (leftOver) {
                return new Outcome(Outcome.Kind.MISSING, "Its source is gone, and only an old class file is left");
            }
            boolean inPlace = isolation == Isolation.IN_PLACE;
            if (isolation != Isolation.SHARED) {
                job.runner().stop();
            }
            job.copy().reset();
            isRunningOn = false;
            Runner runner =
                    inPlace ? new Runner(workspace, module, runtime, module.directory(), proposing) : job.runner();
            try {
                return withoutQuotes(runner.run(Request.Kind.RUN, test, classPath(own, inPlace), config.timeout()));
            } finally {
                if (isolation != Isolation.SHARED) {
                    runner.stop();
                }
            }
        }

        private List<Path> classPath(Compilation.Classes own, boolean inPlace) {
            List<Path> classPath = new ArrayList<>(List.of(own.directory(), compilation.unpatched()));
            // Tests write beside their resources too.
            layout.classes()
                    .forEach(built -> classPath.add(inPlace ? built : job.copy().ifCopied(built)));
            return classPath;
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
