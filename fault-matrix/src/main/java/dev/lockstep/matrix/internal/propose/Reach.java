package dev.lockstep.matrix.internal.propose;

import static java.util.Objects.requireNonNull;

import dev.lockstep.matrix.internal.judge.BaselineException;
import dev.lockstep.matrix.internal.judge.Confirmation;
import dev.lockstep.matrix.internal.judge.InParallel;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.mutants.Probes;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.trial.Isolation;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.ReadWatch;
import dev.lockstep.matrix.internal.trial.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Which tests of a module reach which mutants, from one run of each test with {@link Probes}. That run is the baseline too. */
final class Reach {
    /** A test that passes. {@code reached} is absent if it may reach any mutant. */
    record Test(String name, Duration time, Isolation isolation, Optional<Set<Mutant>> reached) {}

    private static final List<Isolation> IN_THE_COPY = List.of(Isolation.SHARED, Isolation.ALONE);

    private final JavaTrials trials;
    private final Confirmation confirmation;
    private final Map<Path, List<Mutant>> byFile;
    private final List<FileEdit> probing;
    private final Set<Mutant> probed;
    private final Set<String> unprobed = new TreeSet<>();
    private final Queue<JavaTrials.Build> idle = new ConcurrentLinkedQueue<>();
    private final Queue<Test> tests = new ConcurrentLinkedQueue<>();
    private final Set<String> leftOut = new ConcurrentSkipListSet<>();
    private final Set<String> problems = new ConcurrentSkipListSet<>();

    Reach(JavaTrials trials, Confirmation confirmation, List<Mutant> mutants, String sourceRoot) throws IOException {
        this.trials = trials;
        this.confirmation = confirmation;
        Probes probes = compiling(mutants, sourceRoot);
        byFile = probes.classFiles();
        probing = probes.edits(sourceRoot);
        probed = probes.mutants();
    }

    /** A file in which probes do not compile goes without, and then any test may reach its mutants. */
    private Probes compiling(List<Mutant> mutants, String sourceRoot) throws IOException {
        var attempt = new Probes(mutants);
        JavaTrials.Build build = trials.compile(attempt.edits(sourceRoot));
        if (build.errors().isEmpty()) {
            idle.add(build);
            return attempt;
        }
        build.close();
        String errors = build.errors().get().replace(File.separatorChar, '/');
        List<Mutant> others = mutants.stream()
                .filter(mutant -> !errors.contains(mutant.path() + ":"))
                .toList();
        if (others.size() == mutants.size()) {
            throw new BaselineException("The project does not build with probes:\n" + errors);
        }
        mutants.stream().filter(mutant -> !others.contains(mutant)).forEach(mutant -> unprobed.add(mutant.path()));
        return compiling(others, sourceRoot);
    }

    /** @throws BaselineException if a test fails without any mutant */
    void measure(List<String> names, int jobs, Consumer<String> say) throws IOException, InterruptedException {
        say.accept("Running " + names.size() + " tests once, to see which mutants each reaches.");
        unprobed.forEach(path -> say.accept("Probes do not compile in " + path + ", so its mutants get every test."));
        var done = new AtomicInteger();
        try {
            InParallel.map(jobs, names, this::measure, name -> {
                int count = done.incrementAndGet();
                if (names.size() >= 100 && count * 10 / names.size() > (count - 1) * 10 / names.size()) {
                    say.accept(count + " of " + names.size() + " tests");
                }
            });
        } finally {
            idle.forEach(JavaTrials.Build::close);
        }
        if (!problems.isEmpty()) {
            throw new BaselineException(
                    String.join("\n\n", problems) + "\n\nMend each, or name it in skip-tests under [propose].");
        }
    }

    private String measure(String name) throws IOException, InterruptedException {
        JavaTrials.Build build = idle.poll();
        if (build == null) {
            build = trials.compile(probing);
        }
        try {

            measure(name, build);
        } finally {
            idle.add(build);
        }
        return name;
    }

    private void measure(String name, JavaTrials.Build build) throws IOException, InterruptedException {
        Path classes = build.relocate();
        var watch = new ReadWatch(byFile.keySet().stream().map(classes::resolve).toList());
        try (Trial trial = build.trial(name)) {
            long start = System.nanoTime();
            Confirmation.Baseline probed = confirmation.baseline(trial.reversed(), IN_THE_COPY);
            Duration time = Duration.ofNanos(System.nanoTime() - start);
            Outcome.Kind kind = probed.outcome().kind();
            if (kind == Outcome.Kind.PASSED) {
                tests.add(new Test(
                        name,
                        time,
                        probed.isolation(),
                        Optional.of(watch.mayHaveBeenRead().stream()
                                .flatMap(file -> requireNonNull(byFile.get(classes.relativize(file))).stream())
                                .collect(Collectors.toSet()))));
            } else if (kind == Outcome.Kind.SKIPPED) {
                leftOut.add(name + " is skipped");
            } else if (kind != Outcome.Kind.MISSING) {
                withoutProbes(name, trial, time);
            }
        }
    }

    /** A test may look at the classes themselves, and fail for the probes alone. */
    private void withoutProbes(String name, Trial trial, Duration time) throws IOException, InterruptedException {
        Confirmation.Baseline plain = confirmation.baseline(trial, trials.isolations());
        Optional<String> problem = Judge.problem(name, plain.outcome());
        if (problem.isPresent()) {
            problems.add(problem.get());
        } else if (plain.isolation() == Isolation.IN_PLACE) {
            leftOut.add(name + " passes only in the project itself, where a mutant could change your files");
        } else {
            tests.add(new Test(name, time, plain.isolation(), Optional.empty()));
        }
    }

    /** The quickest first. */
    List<Test> testsOf(Mutant mutant) {
        return tests.stream()
                .filter(test -> !probed.contains(mutant)
                        || test.reached()
                                .map(reached -> reached.contains(mutant))
                                .orElse(true))
                .sorted(Comparator.comparing(Test::time))
                .toList();
    }

    List<String> notes() {
        return leftOut.isEmpty()
                ? List.of()
                : List.of("Tests that could kill nothing: " + leftOut.size() + "\n" + String.join("\n", leftOut));
    }
}
