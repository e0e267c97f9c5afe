package dev.lockstep.report;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The content of fault-matrix.json.
 *
 * @param rows the rows of this run
 * @param problem what stopped the run, or empty
 * @param total how many rows the project has
 * @param shard K/N, or empty if the run was not sharded
 * @param selected the ids that all the shards together had to run
 * @param fingerprint a digest of the sources and rows that a shard ran on; empty for a whole run, and in version 1
 */
public record MatrixResult(
        List<RowResult> rows, String problem, int total, String shard, List<String> selected, String fingerprint) {
    public boolean passed() {
        return problem.isEmpty()
                && (total > 0 || !rows.isEmpty())
                && rows.stream().allMatch(RowResult::killed);
    }

    public String summary() {
        var text = new StringBuilder(
                rows.stream().filter(RowResult::killed).count() + " of " + rows.size() + " rows killed");
        rows.stream()
                .filter(row -> !row.killed())
                .collect(Collectors.groupingBy(RowResult::verdict, TreeMap::new, Collectors.counting()))
                .forEach((verdict, count) -> text.append(", " + count + " " + verdict));
        List<String> modelled = rows.stream()
                .filter(row -> !row.modelled().isEmpty())
                .map(RowResult::id)
                .toList();
        if (!modelled.isEmpty()) {
            text.append("; modelled: ").append(String.join(", ", modelled));
        }
        if (total > rows.size()) {
            text.append(" (" + (shard.isEmpty() ? "" : "shard " + shard + ", ") + (total - rows.size())
                    + " more not in this run)");
        }
        return text.toString();
    }

    Part part() {
        List<String> problems = new ArrayList<>();
        if (!problem.isEmpty()) {
            problems.add(problem);
        }
        rows.stream()
                .filter(row ->
                        !row.killed() && (problem.isEmpty() || !row.verdict().equals("not-run")))
                .forEach(row -> problems.add(row.id() + " " + row.verdict() + ": " + row.edit()));
        if (problems.isEmpty() && !passed()) {
            problems.add("There are no rows");
        }
        List<String> notes = rows.stream()
                .filter(row -> !row.modelled().isEmpty())
                .map(row -> row.id() + " is modelled: " + row.modelled())
                .toList();
        return new Part("Fault matrix", summary(), problems, notes);
    }
}
