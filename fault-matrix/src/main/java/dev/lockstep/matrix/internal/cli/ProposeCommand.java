package dev.lockstep.matrix.internal.cli;

import dev.lockstep.internal.Shard;
import dev.lockstep.matrix.internal.judge.Reports;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.propose.Proposer;
import dev.lockstep.matrix.internal.propose.Scope;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.RowFiles;
import dev.lockstep.report.MutantsResult;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "propose",
        description = "Take out each lock, sync and guard of Java storage code, and report those that no test defends.")
final class ProposeCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Mixin
    private final Selection selection = new Selection();

    @Parameters(paramLabel = "FILE", description = "The source files or folders to mutate (default: all).")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--write", description = "Save each killed mutant as a row.")
    private boolean write;

    @Option(names = "--list", description = "Only name the mutants. No test is run, and no report written.")
    private boolean list;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Config config = invocation.config();
        var scope = Scope.of(config, files, selection.since, invocation::print);
        Shard shard = selection.shard();
        int jobs = selection.jobs();
        if (list) {
            try (var proposer = new Proposer(config, scope, !selection.noBuild)) {
                proposer.list(shard).forEach(invocation::print);
            }
            return Main.PASSED;
        }
        Path reports = invocation.reports(selection.out);
        Reports.prepareForMutants(reports);
        MutantsResult result;
        try (var proposer = new Proposer(config, scope, !selection.noBuild)) {
            result = proposer.judge(shard, jobs, invocation::print);
        } catch (IOException | RuntimeException e) {
            Reports.write(
                    reports, new MutantsResult(List.of(), Main.describe(e), List.of(), shard.label(), List.of(), ""));
            throw e;
        }
        Reports.write(reports, result);
        if (write) {
            for (RowResult mutant : result.mutants()) {
                if (mutant.killed()) {
                    save(config, mutant);
                }
            }
        }
        result.survivors().forEach(invocation::printSurvivor);
        result.notes().forEach(note -> invocation.print("\n" + note));
        invocation.print("\n" + result.summary() + ". Report: " + reports.resolve("index.html"));
        return result.passed() ? Main.PASSED : Main.FAILED;
    }

    private void save(Config config, RowResult mutant) throws IOException {
        Path taken = RowFiles.byId(config.mutations()).get(mutant.id());
        if (taken != null) {
            invocation.print(
                    "Not written: " + taken + " exists, and no longer makes this edit. Delete it, or refresh it.");
        } else if (mutant.failsWith().isEmpty()) {
            invocation.print("Not written: " + mutant.id() + ", since " + mutant.test()
                    + " fails with no text that stays the same.");
        } else {
            Path file = Files.createDirectories(config.mutations()).resolve(mutant.id() + ".patch");
            Files.writeString(file, Row.format(mutant.edit(), mutant.test(), mutant.failsWith(), mutant.diff()));
            invocation.print("Wrote " + file);
        }
    }
}
