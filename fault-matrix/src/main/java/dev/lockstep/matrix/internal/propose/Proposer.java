package dev.lockstep.matrix.internal.propose;

import static java.util.Objects.requireNonNull;

import dev.lockstep.internal.Shard;
import dev.lockstep.matrix.internal.judge.BaselineException;
import dev.lockstep.matrix.internal.judge.Confirmation;
import dev.lockstep.matrix.internal.judge.InParallel;
import dev.lockstep.matrix.internal.judge.Judge;
import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.mutants.Mutants;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Fingerprint;
import dev.lockstep.matrix.internal.trial.Outcome;
import dev.lockstep.matrix.internal.trial.Workspace;
import dev.lockstep.report.MutantsResult;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The mutants of a project, from making them to their verdicts. */
public final class Proposer implements AutoCloseable {
    private record Subject(Config.JavaModule section, JavaTrials trials) {}

    /** {@code explained} is present if the mutant need not run. */
    private record Candidate(Subject module, Mutant mutant, Optional<RowResult> explained) {}

    private final Config config;
    private final Workspace workspace = new Workspace();
    private final List<Subject> modules = new ArrayList<>();
    private final List<Candidate> candidates = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Proposer(Config config, Scope scope, boolean build) throws IOException, InterruptedException {
        this.config = config;
        try {
            var java = (Config.JavaMode) config.mode();
            var explanations = new Explanations(config);
            if (build) {
                Judge.build(config, java, workspace);
            }
            List<Mutant> all = new ArrayList<>();
            for (Config.JavaModule section : java.modules()) {
                if (scope.touches(section)) {
                    var module = new Subject(
                            section, new JavaTrials(config, section, workspace, JavaTrials.Setting.PROPOSING));
                    modules.add(module);
                    all.addAll(collect(java, module, scope, explanations));
                }
            }
            notes.addAll(explanations.unused(all, scope));
            if (all.size() > candidates.size()) {
                notes.add("--since leaves out " + (all.size() - candidates.size()) + " of " + all.size() + " mutants.");
            } else if (all.isEmpty()) {
                notes.add(
                        "The code has no lock, sync, file operation or guard of a kind that propose knows, so nothing was tested.");
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Adds the module's candidates, and returns all its mutants in the files that were asked for. */
    private List<Mutant> collect(Config.JavaMode java, Subject module, Scope scope, Explanations explanations)
            throws IOException {
        try (JavaTrials.Build plain = module.trials().compile(List.of())) {
            if (plain.errors().isPresent()) {
                throw new BaselineException("The project does not build without any patch:\n"
                        + Judge.shortened(plain.errors().get()));
            }
            List<Mutant> named = Mutants.of(plain.analyse(), config.root()).stream()
                    .filter(mutant -> scope.names(fileOf(mutant))
                            && java.moduleOf(fileOf(mutant)).equals(module.section()))
                    .toList();
            for (Mutant mutant : named) {
                if (!scope.isUnchanged(fileOf(mutant))) {
                    candidates.add(new Candidate(module, mutant, explanations.of(mutant, plain)));
                }
            }
            return named;
        }
    }

    private Path fileOf(Mutant mutant) {
        return config.root().resolve(mutant.path()).normalize();
    }

    public List<String> list(Shard shard) {
        return Stream.concat(
                        shard.of(candidates).stream()
                                .map(each -> line(
                                        each.explained().map(RowResult::verdict).orElse("new"), each.mutant())),
                        notes.stream())
                .toList();
    }

    private static String line(String verdict, Mutant mutant) {
        return String.format("%-11s %s:%d %s", verdict, mutant.path(), mutant.line(), mutant.name());
    }

    /** Gives this shard's mutants their verdicts, or throws {@link BaselineException} if a test fails without any. */
    public MutantsResult judge(Shard shard, int jobs, Consumer<String> say) throws IOException, InterruptedException {
        String fingerprint = Fingerprint.of(config, shard);
        List<Candidate> share = shard.of(candidates);
        List<Candidate> open =
                share.stream().filter(each -> each.explained().isEmpty()).toList();
        say.accept(open.size() + " mutants to try, and " + (share.size() - open.size())
                + " that are covered by rows or accepted.");
        var confirmation = new Confirmation(config.independent());
        Map<Candidate, RowResult> results = new ConcurrentHashMap<>();
        for (Subject module : modules) {
            List<Candidate> own =
                    open.stream().filter(each -> each.module().equals(module)).toList();
            if (!own.isEmpty()) {
                var reach = new Reach(
                        module.trials(),
                        confirmation,
                        own.stream().map(Candidate::mutant).toList(),
                        config.root()
                                .relativize(module.section().sources().get(0))
                                .toString());
                reach.measure(tests(module), jobs, say);
                notes.addAll(reach.notes());
                InParallel.map(
                        jobs,
                        own,
                        each -> {
                            RowResult result = new Hunt(each.mutant(), confirmation, config.timeout())
                                    .run(module.trials(), reach.testsOf(each.mutant()));
                            synchronized (results) {
                                results.put(each, result);
                                say.accept("[" + results.size() + "/" + open.size() + "] "
                                        + line(result.verdict(), each.mutant()));
                            }
                            return result;
                        },
                        result -> {});
            }
        }
        List<RowResult> mutants = share.stream()
                .map(each -> each.explained().orElseGet(() -> requireNonNull(results.get(each))))
                .toList();
        mutants.stream()
                .filter(mutant -> mutant.verdict().equals("unviable"))
                .forEach(mutant ->
                        notes.add("Not tested, since the edit breaks the code: " + mutant.id() + " " + mutant.edit()));
        return new MutantsResult(
                mutants,
                "",
                List.copyOf(notes),
                shard.label(),
                candidates.stream().map(each -> each.mutant().id()).toList(),
                fingerprint);
    }

    private List<String> tests(Subject module) throws IOException, InterruptedException {
        try (JavaTrials.Build plain = module.trials().compile(List.of())) {
            Outcome listing = plain.listTests();
            if (listing.kind() != Outcome.Kind.PASSED || listing.text().isEmpty()) {
                throw new BaselineException(
                        ("JUnit found no tests. Check classes and classpath under [java].\n" + listing.text()).strip());
            }
            return listing.text().lines().filter(config.proposing()::runs).toList();
        }
    }

    @Override
    public void close() {
        workspace.close();
        modules.forEach(module -> module.trials().close());
    }
}
