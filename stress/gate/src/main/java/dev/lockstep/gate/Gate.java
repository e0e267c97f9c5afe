package dev.lockstep.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.report.HtmlReport;
import dev.lockstep.report.MatrixResult;
import dev.lockstep.report.Part;
import dev.lockstep.report.ResultFiles;
import dev.lockstep.report.Results;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Passes only if every part of the gate ran and passed. */
public final class Gate {
    static final String PASSED = "gate-passed";
    private static final String SCENARIOS = "stress/scenarios";

    private Gate() {}

    /** Takes the checkout, the reports directory and --shard=K/N, whose value is empty in a whole run. */
    public static void main(String[] arguments) throws IOException {
        boolean sharded = !List.of("--shard=", "--shard=1/1").contains(arguments[2]);
        var out = new PrintWriter(System.out, true, UTF_8);
        close(Path.of(arguments[0]), Path.of(arguments[1]), sharded, out);
    }

    /**
     * Writes the page and prints the summary. Only a pass leaves the file that the pom then requires: failing by exit
     * code would make Maven bury the summary under a stack trace.
     */
    static void close(Path home, Path reports, boolean sharded, PrintWriter out) throws IOException {
        Path proof = reports.resolve(PASSED);
        Files.deleteIfExists(proof);
        var skips = AllowedSkips.read(home.resolve("stress/gate/allowed-skips.txt"), sharded);
        List<String> modules = Xml.elements(Xml.read(home.resolve("pom.xml")), "module").stream()
                .map(module -> module.getTextContent().strip())
                .filter(module -> !module.equals(SCENARIOS))
                .toList();
        List<Part> parts = new ArrayList<>();
        parts.add(TestTally.of("Tests", home, modules, skips));
        parts.add(TestTally.of("Scenarios", home, List.of(SCENARIOS), skips));

        Results results = new ResultFiles(reports).read();
        // With more shards than explorations, some have none.
        if (results.explorations().isEmpty() && !sharded) {
            parts.add(Part.didNotRun("Explorations", "There is no exploration.json"));
        }
        boolean testsPassed = parts.stream().allMatch(Part::passed);
        results.parts().forEach(part -> parts.add(testsPassed ? part.expected() : part));
        if (results.jcstress().isEmpty()) {
            parts.add(Part.didNotRun("jcstress", "There is no jcstress.json"));
        }
        if (results.matrix().isEmpty()) {
            parts.add(Part.didNotRun("Fault matrix", "There is no fault-matrix.json"));
        } else if (!sharded && isPartial(results.matrix().get())) {
            parts.add(Part.didNotRun("Other rows", "The fault matrix ran only some of its rows"));
        }

        results.matrix()
                .filter(matrix -> !matrix.rows().isEmpty())
                .map(Gate::documentedRows)
                .ifPresent(parts::add);

        Path page = HtmlReport.write(reports, results, parts);
        boolean passed = parts.stream().allMatch(Part::passed);
        out.printf(
                "%nLockstep gate: %s%n%n%s%nReport: %s%n%n", passed ? "PASSED" : "FAILED", Part.describe(parts), page);
        if (passed) {
            Files.createFile(proof);
        }
    }

    /** Counts the documented rows apart from our own. The matrix's part names any that was not killed. */
    private static Part documentedRows(MatrixResult matrix) {
        List<RowResult> rows = matrix.rows().stream()
                .filter(row -> row.id().matches("[PCKFLERNAD]\\d+"))
                .toList();
        long killed = rows.stream().filter(RowResult::killed).count();
        List<String> problems = killed == rows.size() ? List.of() : List.of("See the fault matrix");
        return new Part("P1 to D6", killed + " of " + rows.size() + " killed", problems, List.of());
    }

    private static boolean isPartial(MatrixResult matrix) {
        return matrix.rows().size() < matrix.total();
    }
}
