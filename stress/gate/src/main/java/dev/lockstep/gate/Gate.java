package dev.lockstep.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.report.internal.Explorations;
import dev.lockstep.report.internal.Jcstress;
import dev.lockstep.report.internal.MatrixResult;
import dev.lockstep.report.internal.Page;
import dev.lockstep.report.internal.Part;
import dev.lockstep.report.internal.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Passes only if every part of the gate ran and passed. */
public final class Gate {
    private static final String SCENARIOS = "stress/scenarios";

    private Gate() {}

    /** Takes the checkout, the reports directory and --shard=K/N, whose value is empty in a whole run. */
    public static void main(String[] arguments) throws IOException {
        boolean sharded = !List.of("--shard=", "--shard=1/1").contains(arguments[2]);
        var out = new PrintWriter(System.out, true, UTF_8);
        System.exit(close(Path.of(arguments[0]), Path.of(arguments[1]), sharded, out) ? 0 : 1);
    }

    /** Writes the page, prints the summary, and says whether the gate passed. */
    static boolean close(Path home, Path reports, boolean sharded, PrintWriter out) throws IOException {
        var skips = AllowedSkips.read(home.resolve("stress/gate/allowed-skips.txt"), sharded);
        List<String> modules = Xml.elements(Xml.read(home.resolve("pom.xml")), "module").stream()
                .map(module -> module.getTextContent().strip())
                .filter(module -> !module.equals(SCENARIOS))
                .toList();
        List<Part> parts = new ArrayList<>();
        parts.add(TestTally.of("Tests", home, modules, skips));
        parts.add(TestTally.of("Scenarios", home, List.of(SCENARIOS), skips));

        Results results = Results.read(reports);
        // With more shards than explorations, some have none.
        if (results.explorations().isEmpty() && !sharded) {
            parts.add(Part.didNotRun("Explorations", "There is no " + Explorations.FILE));
        }
        boolean testsPassed = parts.stream().allMatch(Part::passed);
        results.parts().forEach(part -> parts.add(testsPassed ? part.expected() : part));
        if (results.jcstress().isEmpty()) {
            parts.add(Part.didNotRun("jcstress", "There is no " + Jcstress.FILE));
        }
        if (results.matrix().isEmpty()) {
            parts.add(Part.didNotRun("Fault matrix", "There is no " + MatrixResult.FILE));
        } else if (!sharded && isPartial(results.matrix().get())) {
            parts.add(Part.didNotRun("Other rows", "The fault matrix ran only some of its rows"));
        }

        Path page = Page.write(reports, results, parts);
        boolean passed = parts.stream().allMatch(Part::passed);
        out.printf(
                "%nLockstep gate: %s%n%n%s%nReport: %s%n%n", passed ? "PASSED" : "FAILED", Part.describe(parts), page);
        return passed;
    }

    private static boolean isPartial(MatrixResult matrix) {
        return matrix.rows().size() < matrix.total();
    }
}
