package dev.lockstep.report;

import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The content of mutants.json, which {@code fault-matrix propose} writes.
 *
 * @param mutants the mutants of this run, each in the shape of the row that it could become
 * @param problem what stopped the run, or empty
 * @param notes what a reader should know even of a pass, such as tests that were left out
 * @param shard K/N, or empty if the run was not sharded
 * @param selected the ids that all the shards together had to judge
 * @param fingerprint a digest of the sources and rows that a shard ran on; empty for a whole run
 */
public record MutantsResult(
        List<RowResult> mutants,
        String problem,
        List<String> notes,
        String shard,
        List<String> selected,
        String fingerprint) {
    private static final Set<String> EXPLAINED = Set.of("killed", "covered", "accepted", "unviable");

    /** Those that no test killed and nothing explains. */
    public List<RowResult> survivors() {
        return mutants.stream().filter(mutant -> !isExplained(mutant)).toList();
    }

    static boolean isExplained(RowResult mutant) {
        return EXPLAINED.contains(mutant.verdict());
    }

    public boolean passed() {
        return problem.isEmpty() && survivors().isEmpty();
    }

    public String summary() {
        return Part.count(mutants.size(), "mutant")
                + mutants.stream()
                        .collect(Collectors.groupingBy(RowResult::verdict, TreeMap::new, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(count -> ", " + count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining())
                + (shard.isEmpty() ? "" : " (shard " + shard + ")");
    }

    Part part() {
        return new Part(
                "Mutants",
                summary(),
                Stream.concat(
                                Stream.of(problem).filter(text -> !text.isEmpty()),
                                survivors().stream()
                                        .map(mutant -> mutant.id() + " " + mutant.verdict() + ": " + mutant.edit()))
                        .toList(),
                notes);
    }
}
