package dev.lockstep.matrix.internal.cli;

import dev.lockstep.matrix.internal.judge.Reports;
import dev.lockstep.report.HtmlReport;
import dev.lockstep.report.MatrixResult;
import dev.lockstep.report.Part;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "merge", description = "Join the reports of all the shards of a run.")
final class MergeCommand implements Callable<Integer> {
    @Mixin
    private final Invocation invocation = new Invocation();

    @Parameters(
            arity = "1..*",
            paramLabel = "DIR",
            description = "Each shard's reports directory, or its fault-matrix.json.")
    private List<Path> shards = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where the reports go (default: target/reports beside the configuration).")
    private @Nullable Path out;

    @Override
    public Integer call() throws IOException {
        Path reports = invocation.reports(out);
        Results merged = Results.merge(shards);
        Optional<MatrixResult> matrix = merged.matrix();
        if (matrix.isPresent()) {
            Reports.prepare(reports);
        } else {
            Reports.prepareForMutants(reports);
        }
        var files = new ResultFiles(reports);
        files.put(merged);
        if (matrix.isPresent()) {
            Reports.write(reports, matrix.get());
            matrix.get().rows().forEach(invocation::print);
        } else {
            HtmlReport.write(reports);
        }
        merged.mutants().ifPresent(mutants -> mutants.survivors().forEach(invocation::printSurvivor));
        List<Part> parts = files.read().parts();
        invocation.print(Part.describe(parts) + "Report: " + reports.resolve("index.html"));
        int code = matrix.map(RunCommand::exitCode).orElse(Main.PASSED);
        return code == Main.PASSED && !parts.stream().allMatch(Part::passed) ? Main.FAILED : code;
    }
}
